PRAGMA application_id = 1114794354;
PRAGMA user_version = 123624638;
BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0004');
CREATE TABLE "corrections" (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	question_id INTEGER NOT NULL, 
	field TEXT NOT NULL, 
	old JSON, 
	new JSON, 
	made_at INTEGER NOT NULL, 
	source TEXT, 
	CONSTRAINT fk_corrections_question_id FOREIGN KEY(question_id) REFERENCES questions (id)
);
INSERT INTO "corrections" VALUES(1,1,'resolution','"NO on Fri 20 Mar 2026"',NULL,1798885541907048,NULL);
INSERT INTO "corrections" VALUES(2,1,'resolution note','"Misread the sign"',NULL,1798885541907048,NULL);
INSERT INTO "corrections" VALUES(3,1,'forecast','"85%"','"80%"',1798885542094273,NULL);
INSERT INTO "corrections" VALUES(4,4,'title','"\u660e\u65e5\u306f\u96e8 \ud83c\udf27"','"Will it rain in \u6771\u4eac? \ud83c\udf27"',1798885543875586,NULL);
INSERT INTO "corrections" VALUES(5,4,'criteria',NULL,'"Any rain"',1798885543875586,NULL);
INSERT INTO "corrections" VALUES(6,4,'deadline','"2030-01-01"','"2030-02-01"',1798885543875586,NULL);
INSERT INTO "corrections" VALUES(7,4,'tags','[]','["travel"]',1798885543875586,NULL);
INSERT INTO "corrections" VALUES(8,10,'forecast','{"uid": "0000-01d64678", "probability": 0.6}','{"uid": "0000-01d64678", "probability": 0.65}',1798884000000000,NULL);
INSERT INTO "corrections" VALUES(9,10,'criteria',NULL,'"Half an hour"',1798887600000000,NULL);
INSERT INTO "corrections" VALUES(10,10,'criteria',NULL,'"An hour"',1798891200000000,NULL);
INSERT INTO "corrections" VALUES(11,10,'criteria','"Half an hour"','"An hour"',1798891200000000,'conflict');
CREATE TABLE "deleted_questions" (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	uid TEXT NOT NULL, 
	question_id INTEGER, 
	fingerprint TEXT, 
	CONSTRAINT uq_deleted_questions_uid UNIQUE (uid)
);
INSERT INTO "deleted_questions" VALUES(1,'82d311b246818a17a4953071',NULL,NULL);
INSERT INTO "deleted_questions" VALUES(2,'db9f50ae0f47b2ed5c61b5b9',12,'d018c3bc1ae9fda7');
CREATE TABLE "forecasts" (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	question_id INTEGER NOT NULL, 
	made_at INTEGER NOT NULL, 
	recorded_at INTEGER NOT NULL, 
	probability DOUBLE, 
	crowd DOUBLE, 
	low DOUBLE, 
	high DOUBLE, 
	confidence DOUBLE, 
	why TEXT, 
	uid TEXT NOT NULL, 
	CONSTRAINT ck_forecasts_range CHECK (low <= high AND confidence BETWEEN 0 AND 1), 
	CONSTRAINT ck_forecasts_probability CHECK (probability BETWEEN 0 AND 1), 
	CONSTRAINT fk_forecasts_question_id FOREIGN KEY(question_id) REFERENCES questions (id), 
	CONSTRAINT ck_forecasts_crowd CHECK (crowd BETWEEN 0 AND 1)
);
INSERT INTO "forecasts" VALUES(1,1,1772353800000000,1798885541054823,0.7,0.55,NULL,NULL,NULL,'A sign in the window','0000');
INSERT INTO "forecasts" VALUES(2,1,1773097200000000,1798885541312915,0.8,NULL,NULL,NULL,NULL,'Painters are in','0000-20260309230000000000');
INSERT INTO "forecasts" VALUES(3,2,1774994400000000,1798885542497888,NULL,NULL,NULL,NULL,NULL,NULL,'0000');
INSERT INTO "forecasts" VALUES(4,2,1775340000000000,1798885542686698,NULL,NULL,NULL,NULL,NULL,NULL,'0000-20260404220000000000');
INSERT INTO "forecasts" VALUES(5,3,1767999600000000,1798885543091068,NULL,NULL,-4.5,3.0,0.9,NULL,'0000');
INSERT INTO "forecasts" VALUES(6,4,1798885543499320,1798885543499320,0.005,NULL,NULL,NULL,NULL,NULL,'0000');
INSERT INTO "forecasts" VALUES(7,5,1798885544146280,1798885544146280,0.8,NULL,NULL,NULL,NULL,NULL,'0000');
INSERT INTO "forecasts" VALUES(8,6,1798885544146280,1798885544146280,0.31506042899461806,NULL,NULL,NULL,NULL,NULL,'0000');
INSERT INTO "forecasts" VALUES(9,7,1798885544336679,1798885544336679,NULL,NULL,-4.5,3.0,0.9,NULL,'0000');
INSERT INTO "forecasts" VALUES(11,9,1796079600000000,1798880400000000,NULL,NULL,20797.0,20807.0,0.8,NULL,'0000-fcf5e974');
INSERT INTO "forecasts" VALUES(12,9,1797894000000000,1798880400000000,NULL,NULL,20815.0,20827.0,0.8,'Slow','0000-82963e11');
INSERT INTO "forecasts" VALUES(13,10,1798758000000000,1798880400000000,0.65,NULL,NULL,NULL,NULL,NULL,'0000-01d64678');
INSERT INTO "forecasts" VALUES(14,11,1798880400000000,1798880400000000,0.7,NULL,NULL,NULL,NULL,NULL,'0000-efbaf367');
INSERT INTO "forecasts" VALUES(16,13,1798960500000000,1799070924275797,NULL,NULL,10000.0,25000.0,0.8,NULL,'0000');
INSERT INTO "forecasts" VALUES(17,14,1799070924332768,1799070924332768,0.6,NULL,NULL,NULL,NULL,NULL,'0000-7f0f2293');
INSERT INTO "forecasts" VALUES(18,15,1799070924840522,1799070924840522,0.7,NULL,NULL,NULL,NULL,NULL,'0000-55c92de5');
INSERT INTO "forecasts" VALUES(19,16,1799150401337990,1799150401337990,0.3,NULL,NULL,NULL,NULL,NULL,'0000');
INSERT INTO "forecasts" VALUES(20,17,1799136900000000,1799150401755271,0.6,NULL,NULL,NULL,NULL,NULL,'0000');
INSERT INTO "forecasts" VALUES(21,17,1799139600000000,1799150401799206,0.8,NULL,NULL,NULL,NULL,NULL,'0000-d890db7119d9a4ec');
CREATE TABLE imported_rows (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	question_uid TEXT NOT NULL, 
	path TEXT, 
	title_hash TEXT NOT NULL, 
	probability DOUBLE NOT NULL, 
	created TEXT, 
	id_hash TEXT, 
	due DATE, 
	reason_hash TEXT, 
	tags_hash TEXT, 
	crowd DOUBLE, 
	file_date DATE, 
	at_option DATE, 
	by_option DATE
);
INSERT INTO "imported_rows" VALUES(1,'1aaf7de6a3cc-d5e59b162966','/synced/sheet.csv','fc2ed5f8a366f166',0.3,NULL,'49f5f9dd0c225f58',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
CREATE TABLE inbox_commands (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	uid TEXT NOT NULL, 
	question_uid TEXT NOT NULL, 
	verb TEXT NOT NULL, 
	made_on DATE NOT NULL, 
	CONSTRAINT uq_inbox_commands_uid UNIQUE (uid)
);
INSERT INTO "inbox_commands" VALUES(1,'inbox-87562b541adae407-2383147b8b77cb0c-0','inbox-82392b9dd9b484bf-f46ab6e66ff10a4d-0','update','2027-01-05');
INSERT INTO "inbox_commands" VALUES(2,'inbox-e5574f3bb7cf3b2c-e32fc75ad7622ce5-0','inbox-82392b9dd9b484bf-f46ab6e66ff10a4d-0','note','2027-01-05');
CREATE TABLE notes (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	question_id INTEGER NOT NULL, 
	text TEXT NOT NULL, 
	made_at INTEGER NOT NULL, 
	CONSTRAINT fk_notes_question_id FOREIGN KEY(question_id) REFERENCES questions (id)
);
INSERT INTO "notes" VALUES(1,1,'Saw the owner.
She was carrying chairs.',1798885541496571);
INSERT INTO "notes" VALUES(3,4,'lovely day 🩷',1799070924914033);
INSERT INTO "notes" VALUES(4,17,'On the van',1799139900000000);
CREATE TABLE options (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	question_id INTEGER NOT NULL, 
	forecast_id INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	probability DOUBLE NOT NULL, 
	CONSTRAINT ck_options_probability CHECK (probability BETWEEN 0 AND 1), 
	CONSTRAINT uq_options_forecast_id_name UNIQUE (forecast_id, name), 
	CONSTRAINT fk_options_question_id FOREIGN KEY(question_id) REFERENCES questions (id), 
	CONSTRAINT fk_options_forecast_id FOREIGN KEY(forecast_id) REFERENCES forecasts (id)
);
INSERT INTO "options" VALUES(1,2,3,'Canal Street',0.6);
INSERT INTO "options" VALUES(2,2,3,'Mill Lane',0.3);
INSERT INTO "options" VALUES(3,2,4,'Canal Street',0.6);
INSERT INTO "options" VALUES(4,2,4,'Mill Lane',0.3);
INSERT INTO "options" VALUES(5,2,4,'Park Row',0.05);
CREATE TABLE own_additions (
	"key" TEXT NOT NULL, 
	CONSTRAINT pk_own_additions PRIMARY KEY ("key")
)
 WITHOUT ROWID

;
INSERT INTO "own_additions" VALUES('1ec167c55ebb7a58');
INSERT INTO "own_additions" VALUES('21d9c8f8213ef945');
INSERT INTO "own_additions" VALUES('393c7856ce484121');
INSERT INTO "own_additions" VALUES('bd2dadc053870f4b');
CREATE TABLE "questions" (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	title TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	status TEXT NOT NULL, 
	asked_at INTEGER NOT NULL, 
	asked_on DATE NOT NULL, 
	due DATE, 
	closes_at INTEGER, 
	snoozed_until DATE, 
	batch INTEGER, 
	amended BOOLEAN NOT NULL, 
	unit TEXT, 
	criteria TEXT, 
	uid TEXT NOT NULL, 
	every TEXT, 
	series TEXT, 
	CONSTRAINT uq_questions_uid UNIQUE (uid), 
	CONSTRAINT ck_questions_title CHECK (title <> ''), 
	CONSTRAINT ck_questions_deadline CHECK ((due IS NULL) = (closes_at IS NULL)), 
	CONSTRAINT ck_questions_status CHECK (status IN ('open', 'resolved'))
);
INSERT INTO "questions" VALUES(1,'Will the café reopen?','binary','resolved',1772353800000000,'2026-03-01','2026-04-01',1775080800000000,NULL,NULL,1,NULL,'Serving coffee','6a494a0c3a3aed0b32c6288b',NULL,NULL);
INSERT INTO "questions" VALUES(2,'Which flat will we take?','choice','resolved',1774994400000000,'2026-04-01',NULL,NULL,NULL,NULL,0,NULL,NULL,'2c9a216cd33c6c291f5dfd07',NULL,NULL);
INSERT INTO "questions" VALUES(3,'How cold will it get?','range','resolved',1767999600000000,'2026-01-10','2026-01-31',1769900400000000,NULL,NULL,0,'°C',NULL,'6851d46fdd3a01f0c1e17f84',NULL,NULL);
INSERT INTO "questions" VALUES(4,'Will it rain in 東京? 🌧','binary','open',1798885543499320,'2027-01-02','2030-02-01',1896217200000000,NULL,NULL,0,NULL,'Any rain','0dde49eb8b44df599c5e55fb',NULL,NULL);
INSERT INTO "questions" VALUES(5,'Will the vote pass?','binary','resolved',1798885544146280,'2027-01-02',NULL,NULL,NULL,158512178149364,0,NULL,NULL,'51d979a0fb9b521235309fa8',NULL,NULL);
INSERT INTO "questions" VALUES(6,'Will the recount matter?','binary','resolved',1798885544146280,'2027-01-02',NULL,NULL,NULL,158512178149364,0,NULL,NULL,'e621d84037a5b480bbbef57f',NULL,NULL);
INSERT INTO "questions" VALUES(7,'How cold will it get?','range','open',1798885544336679,'2027-01-02','2027-01-23',1800745200000000,NULL,NULL,0,'°C',NULL,'9622c0eba0fee0199a9dfa03',NULL,NULL);
INSERT INTO "questions" VALUES(9,'When will the draft be done?','date','resolved',1796079600000000,'2026-12-01','2027-01-09',1799535600000000,NULL,NULL,0,NULL,NULL,'007ea507ce11d4a441c5327e',NULL,NULL);
INSERT INTO "questions" VALUES(10,'Will I go to the gym today?','binary','open',1798758000000000,'2027-01-01','2027-01-01',1798844400000000,NULL,NULL,0,NULL,'An hour','e69912fdcabb058e-2027-01-01','day','will i go to the gym today?');
INSERT INTO "questions" VALUES(11,'Will I go to the gym today?','binary','open',1798880400000000,'2027-01-02','2027-01-02',1798930800000000,NULL,NULL,0,NULL,NULL,'e69912fdcabb058e-2027-01-02','day','will i go to the gym today?');
INSERT INTO "questions" VALUES(13,'How many people come','range','open',1798960500000000,'2027-01-03',NULL,NULL,NULL,NULL,0,NULL,NULL,'inbox-439e1bcb06b4754b-047f5025de406069-0',NULL,NULL);
INSERT INTO "questions" VALUES(14,'Will I walk today?','binary','resolved',1799070924332768,'2027-01-04','2027-01-04',1799103600000000,NULL,NULL,0,NULL,NULL,'4e781290ff44c1d4-2027-01-04','day','will i walk today?');
INSERT INTO "questions" VALUES(15,'Will I walk today?','binary','open',1799070924840522,'2027-01-04','2027-01-05',1799190000000000,NULL,NULL,0,NULL,NULL,'4e781290ff44c1d4-2027-01-05','day','will i walk today?');
INSERT INTO "questions" VALUES(16,'The tram line opens','binary','open',1799150401337990,'2027-01-05',NULL,NULL,NULL,253609047262743,0,NULL,'In the timetable','1aaf7de6a3cc-d5e59b162966',NULL,NULL);
INSERT INTO "questions" VALUES(17,'The parcel comes by Friday','binary','open',1799136900000000,'2027-01-05','2027-01-08',1799452800000000,NULL,NULL,0,NULL,NULL,'inbox-82392b9dd9b484bf-f46ab6e66ff10a4d-0',NULL,NULL);
CREATE TABLE resolutions (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	question_id INTEGER NOT NULL, 
	outcome TEXT, 
	value DOUBLE, 
	resolved_at INTEGER NOT NULL, 
	recorded_at INTEGER NOT NULL, 
	note TEXT, 
	CONSTRAINT ck_resolutions_outcome CHECK ((outcome IS NULL) <> (value IS NULL)), 
	CONSTRAINT uq_resolutions_question_id UNIQUE (question_id), 
	CONSTRAINT fk_resolutions_question_id FOREIGN KEY(question_id) REFERENCES questions (id)
);
INSERT INTO "resolutions" VALUES(2,1,'yes',NULL,1774738799999999,1798885542280518,'Open at last');
INSERT INTO "resolutions" VALUES(3,2,'Canal Street',NULL,1775771999999999,1798885542872975,NULL);
INSERT INTO "resolutions" VALUES(4,3,NULL,-6.25,1769900399999999,1798885543280836,NULL);
INSERT INTO "resolutions" VALUES(5,5,'yes',NULL,1798885544146280,1798885544146280,NULL);
INSERT INTO "resolutions" VALUES(6,6,'ambiguous',NULL,1798885544146280,1798885544146280,NULL);
INSERT INTO "resolutions" VALUES(7,9,NULL,20819.0,1798880400000000,1798880400000000,'Start sooner');
INSERT INTO "resolutions" VALUES(8,14,'ambiguous',NULL,1799070924417952,1799070924417952,NULL);
CREATE TABLE settings (
	name TEXT NOT NULL, 
	value TEXT NOT NULL, 
	CONSTRAINT pk_settings PRIMARY KEY (name)
);
INSERT INTO "settings" VALUES('inbox','{"seen": {"inbox-9797cc6071a22735--20270105.0": [1799150401.533749, 1799150401.4847898], "inbox-82392b9dd9b484bf-f46ab6e66ff10a4d-0": [1799150401.533758, 1799150401.4847898], "inbox-87562b541adae407-2383147b8b77cb0c-0": [1799150401.533762, 1799150401.4847898], "inbox-e5574f3bb7cf3b2c-e32fc75ad7622ce5-0": [1799150401.533764, 1799150401.4847898]}, "returns": {}, "file": "/synced/inbox.txt", "place": "691ca858e45e61c0", "gone": [], "versions": {"inbox.txt": [129, "af18e69d37c6d161", 1799150401.4847898]}}');
INSERT INTO "settings" VALUES('sync','{"folder": "/synced/folder", "file": "tracker-desktop-691ca858.jsonl", "place": "691ca858e45e61c0", "seen": {"tracker-desktop-691ca858.jsonl": [16118, 1799408207476372533, 3026155854, null, "2027-01-05T12:00:01+00:00"]}, "state": 34378621407, "unused_ids": [], "is_noted": true, "is_manual": false, "is_paused": false, "away_since": null, "unavailable": {}}');
CREATE TABLE "synced" (
	uid TEXT NOT NULL, 
	question_id INTEGER, 
	fingerprint TEXT, 
	changed_at INTEGER NOT NULL, 
	versions TEXT NOT NULL, 
	unsent BOOLEAN NOT NULL, 
	CONSTRAINT pk_synced PRIMARY KEY (uid)
);
INSERT INTO "synced" VALUES('6a494a0c3a3aed0b32c6288b',1,'aef7ce088a72530d',0,'[{"seen":["aef7ce088a72530d"],"marks":{"":"aef7ce088a72530d"},"question":{"id":0,"uid":"6a494a0c3a3aed0b32c6288b","title":"Will the café reopen?","kind":"binary","asked_at":"2026-03-01T08:30:00+00:00","asked_on":"2026-03-01","forecasts":[{"probability":0.7,"crowd":0.55,"options":null,"low":null,"high":null,"confidence":null,"made_at":"2026-03-01T08:30:00+00:00","recorded_at":"2027-01-02T10:25:41.054823+00:00","why":"A sign in the window","uid":"0000"},{"probability":0.8,"crowd":null,"options":null,"low":null,"high":null,"confidence":null,"made_at":"2026-03-09T23:00:00+00:00","recorded_at":"2027-01-02T10:25:41.312915+00:00","why":"Painters are in","uid":"0000-20260309230000000000"}],"due":"2026-04-01","closes_at":"2026-04-01T22:00:00+00:00","snoozed_until":null,"criteria":"Serving coffee","unit":null,"tags":["city"],"batch":null,"amended":true,"every":null,"series":null,"resolution":{"outcome":"yes","resolved_at":"2026-03-28T22:59:59.999999+00:00","recorded_at":"2027-01-02T10:25:42.280518+00:00","note":"Open at last"},"notes":[{"text":"Saw the owner.\nShe was carrying chairs.","made_at":"2027-01-02T10:25:41.496571+00:00"}],"corrections":[{"field":"resolution","old":null,"new":null,"made_at":"2027-01-02T10:25:41.907048+00:00","source":null,"old_value":"NO on Fri 20 Mar 2026","new_value":null},{"field":"resolution note","old":null,"new":null,"made_at":"2027-01-02T10:25:41.907048+00:00","source":null,"old_value":"Misread the sign","new_value":null},{"field":"forecast","old":null,"new":null,"made_at":"2027-01-02T10:25:42.094273+00:00","source":null,"old_value":"85%","new_value":"80%"}]}}]',0);
INSERT INTO "synced" VALUES('2c9a216cd33c6c291f5dfd07',2,'fc43a8f7e06423c0',0,'[{"seen":["fc43a8f7e06423c0"],"marks":{"":"fc43a8f7e06423c0"},"question":{"id":0,"uid":"2c9a216cd33c6c291f5dfd07","title":"Which flat will we take?","kind":"choice","asked_at":"2026-03-31T22:00:00+00:00","asked_on":"2026-04-01","forecasts":[{"probability":null,"crowd":null,"options":[{"name":"Canal Street","probability":0.6},{"name":"Mill Lane","probability":0.3}],"low":null,"high":null,"confidence":null,"made_at":"2026-03-31T22:00:00+00:00","recorded_at":"2027-01-02T10:25:42.497888+00:00","why":null,"uid":"0000"},{"probability":null,"crowd":null,"options":[{"name":"Canal Street","probability":0.6},{"name":"Mill Lane","probability":0.3},{"name":"Park Row","probability":0.05}],"low":null,"high":null,"confidence":null,"made_at":"2026-04-04T22:00:00+00:00","recorded_at":"2027-01-02T10:25:42.686698+00:00","why":null,"uid":"0000-20260404220000000000"}],"due":null,"closes_at":null,"snoozed_until":null,"criteria":null,"unit":null,"tags":["home"],"batch":null,"amended":false,"every":null,"series":null,"resolution":{"outcome":"Canal Street","resolved_at":"2026-04-09T21:59:59.999999+00:00","recorded_at":"2027-01-02T10:25:42.872975+00:00","note":null},"notes":[],"corrections":[]}}]',0);
INSERT INTO "synced" VALUES('6851d46fdd3a01f0c1e17f84',3,'a92f29a9963567b7',0,'[{"seen":["a92f29a9963567b7"],"marks":{"":"a92f29a9963567b7"},"question":{"id":0,"uid":"6851d46fdd3a01f0c1e17f84","title":"How cold will it get?","kind":"range","asked_at":"2026-01-09T23:00:00+00:00","asked_on":"2026-01-10","forecasts":[{"probability":null,"crowd":null,"options":null,"low":-4.5,"high":3.0,"confidence":0.9,"made_at":"2026-01-09T23:00:00+00:00","recorded_at":"2027-01-02T10:25:43.091068+00:00","why":null,"uid":"0000"}],"due":"2026-01-31","closes_at":"2026-01-31T23:00:00+00:00","snoozed_until":null,"criteria":null,"unit":"°C","tags":[],"batch":null,"amended":false,"every":null,"series":null,"resolution":{"outcome":-6.25,"resolved_at":"2026-01-31T22:59:59.999999+00:00","recorded_at":"2027-01-02T10:25:43.280836+00:00","note":null},"notes":[],"corrections":[]}}]',0);
INSERT INTO "synced" VALUES('51d979a0fb9b521235309fa8',5,'8e7229cf63112cd2',0,'[{"seen":["8e7229cf63112cd2"],"marks":{"":"8e7229cf63112cd2"},"question":{"id":0,"uid":"51d979a0fb9b521235309fa8","title":"Will the vote pass?","kind":"binary","asked_at":"2027-01-02T10:25:44.146280+00:00","asked_on":"2027-01-02","forecasts":[{"probability":0.8,"crowd":null,"options":null,"low":null,"high":null,"confidence":null,"made_at":"2027-01-02T10:25:44.146280+00:00","recorded_at":"2027-01-02T10:25:44.146280+00:00","why":null,"uid":"0000"}],"due":null,"closes_at":null,"snoozed_until":null,"criteria":null,"unit":null,"tags":[],"batch":158512178149364,"amended":false,"every":null,"series":null,"resolution":{"outcome":"yes","resolved_at":"2027-01-02T10:25:44.146280+00:00","recorded_at":"2027-01-02T10:25:44.146280+00:00","note":null},"notes":[],"corrections":[]}}]',0);
INSERT INTO "synced" VALUES('e621d84037a5b480bbbef57f',6,'bfccb2cb8519fc13',0,'[{"seen":["bfccb2cb8519fc13"],"marks":{"":"bfccb2cb8519fc13"},"question":{"id":0,"uid":"e621d84037a5b480bbbef57f","title":"Will the recount matter?","kind":"binary","asked_at":"2027-01-02T10:25:44.146280+00:00","asked_on":"2027-01-02","forecasts":[{"probability":0.31506042899461806,"crowd":null,"options":null,"low":null,"high":null,"confidence":null,"made_at":"2027-01-02T10:25:44.146280+00:00","recorded_at":"2027-01-02T10:25:44.146280+00:00","why":null,"uid":"0000"}],"due":null,"closes_at":null,"snoozed_until":null,"criteria":null,"unit":null,"tags":[],"batch":158512178149364,"amended":false,"every":null,"series":null,"resolution":{"outcome":"ambiguous","resolved_at":"2027-01-02T10:25:44.146280+00:00","recorded_at":"2027-01-02T10:25:44.146280+00:00","note":null},"notes":[],"corrections":[]}}]',0);
INSERT INTO "synced" VALUES('9622c0eba0fee0199a9dfa03',7,'752184c5da16d76f',0,'[{"seen":["752184c5da16d76f"],"marks":{"":"752184c5da16d76f"},"question":{"id":0,"uid":"9622c0eba0fee0199a9dfa03","title":"How cold will it get?","kind":"range","asked_at":"2027-01-02T10:25:44.336679+00:00","asked_on":"2027-01-02","forecasts":[{"probability":null,"crowd":null,"options":null,"low":-4.5,"high":3.0,"confidence":0.9,"made_at":"2027-01-02T10:25:44.336679+00:00","recorded_at":"2027-01-02T10:25:44.336679+00:00","why":null,"uid":"0000"}],"due":"2027-01-23","closes_at":"2027-01-23T23:00:00+00:00","snoozed_until":null,"criteria":null,"unit":"°C","tags":[],"batch":null,"amended":false,"every":null,"series":null,"resolution":null,"notes":[],"corrections":[]}}]',0);
INSERT INTO "synced" VALUES('007ea507ce11d4a441c5327e',9,'08b87d525d5efdef',0,'[{"seen":["08b87d525d5efdef"],"marks":{"":"08b87d525d5efdef"},"question":{"id":0,"uid":"007ea507ce11d4a441c5327e","title":"When will the draft be done?","kind":"date","asked_at":"2026-11-30T23:00:00+00:00","asked_on":"2026-12-01","forecasts":[{"probability":null,"crowd":null,"options":null,"low":"2026-12-10","high":"2026-12-20","confidence":0.8,"made_at":"2026-11-30T23:00:00+00:00","recorded_at":"2027-01-02T09:00:00+00:00","why":null,"uid":"0000-fcf5e974"},{"probability":null,"crowd":null,"options":null,"low":"2026-12-28","high":"2027-01-09","confidence":0.8,"made_at":"2026-12-21T23:00:00+00:00","recorded_at":"2027-01-02T09:00:00+00:00","why":"Slow","uid":"0000-82963e11"}],"due":"2027-01-09","closes_at":"2027-01-09T23:00:00+00:00","snoozed_until":null,"criteria":null,"unit":null,"tags":["work"],"batch":null,"amended":false,"every":null,"series":null,"resolution":{"outcome":"2027-01-01","resolved_at":"2027-01-02T09:00:00+00:00","recorded_at":"2027-01-02T09:00:00+00:00","note":"Start sooner"},"notes":[],"corrections":[]}}]',0);
INSERT INTO "synced" VALUES('e69912fdcabb058e-2027-01-02',11,'590039b0a1a41629',0,'[{"seen":["590039b0a1a41629"],"marks":{"":"590039b0a1a41629"},"question":{"id":0,"uid":"e69912fdcabb058e-2027-01-02","title":"Will I go to the gym today?","kind":"binary","asked_at":"2027-01-02T09:00:00+00:00","asked_on":"2027-01-02","forecasts":[{"probability":0.7,"crowd":null,"options":null,"low":null,"high":null,"confidence":null,"made_at":"2027-01-02T09:00:00+00:00","recorded_at":"2027-01-02T09:00:00+00:00","why":null,"uid":"0000-efbaf367"}],"due":"2027-01-02","closes_at":"2027-01-02T23:00:00+00:00","snoozed_until":null,"criteria":null,"unit":null,"tags":[],"batch":null,"amended":false,"every":"day","series":"will i go to the gym today?","resolution":null,"notes":[],"corrections":[]}}]',0);
INSERT INTO "synced" VALUES('82d311b246818a17a4953071',NULL,NULL,0,'[{"seen":["87889196a32d4d15"],"marks":{},"question":null}]',0);
INSERT INTO "synced" VALUES('db9f50ae0f47b2ed5c61b5b9',12,NULL,0,'[{"seen":["8a3ff248c4773dd6","d018c3bc1ae9fda7"],"marks":{},"question":null}]',0);
INSERT INTO "synced" VALUES('0dde49eb8b44df599c5e55fb',4,'4045f53a0f494621',0,'[{"seen":["f550df61d636d594","ffe28d945fda4bfe"],"marks":{"":"ffe28d945fda4bfe","note 4b63b1b0c690ecc0 1":"f550df61d636d594"},"question":{"id":0,"uid":"0dde49eb8b44df599c5e55fb","title":"Will it rain in \u6771\u4eac? \ud83c\udf27","kind":"binary","asked_at":"2027-01-02T10:25:43.499320+00:00","asked_on":"2027-01-02","forecasts":[{"probability":0.005,"crowd":null,"options":null,"low":null,"high":null,"confidence":null,"made_at":"2027-01-02T10:25:43.499320+00:00","recorded_at":"2027-01-02T10:25:43.499320+00:00","why":null,"uid":"0000"}],"due":"2030-02-01","closes_at":"2030-02-01T23:00:00+00:00","snoozed_until":null,"criteria":"Any rain","unit":null,"tags":["travel"],"batch":null,"amended":false,"every":null,"series":null,"resolution":null,"notes":[{"text":"lovely day \ud83e\ude77","made_at":"2027-01-04T13:55:24.914033+00:00"}],"corrections":[{"field":"title","old":null,"new":null,"made_at":"2027-01-02T10:25:43.875586+00:00","source":null,"old_value":"\u660e\u65e5\u306f\u96e8 \ud83c\udf27","new_value":"Will it rain in \u6771\u4eac? \ud83c\udf27"},{"field":"criteria","old":null,"new":null,"made_at":"2027-01-02T10:25:43.875586+00:00","source":null,"old_value":null,"new_value":"Any rain"},{"field":"deadline","old":null,"new":null,"made_at":"2027-01-02T10:25:43.875586+00:00","source":null,"old_value":"2030-01-01","new_value":"2030-02-01"},{"field":"tags","old":null,"new":null,"made_at":"2027-01-02T10:25:43.875586+00:00","source":null,"old_value":[],"new_value":["travel"]}]}}]',0);
INSERT INTO "synced" VALUES('4e781290ff44c1d4-2027-01-04',14,'8b54f2cb453cbe31',0,'[{"seen":["8b54f2cb453cbe31"],"marks":{"":"8b54f2cb453cbe31"},"question":{"id":0,"uid":"4e781290ff44c1d4-2027-01-04","title":"Will I walk today?","kind":"binary","asked_at":"2027-01-04T13:55:24.332768+00:00","asked_on":"2027-01-04","forecasts":[{"probability":0.6,"crowd":null,"options":null,"low":null,"high":null,"confidence":null,"made_at":"2027-01-04T13:55:24.332768+00:00","recorded_at":"2027-01-04T13:55:24.332768+00:00","why":null,"uid":"0000-7f0f2293"}],"due":"2027-01-04","closes_at":"2027-01-04T23:00:00+00:00","snoozed_until":null,"criteria":null,"unit":null,"tags":[],"batch":null,"amended":false,"every":"day","series":"will i walk today?","resolution":{"outcome":"ambiguous","resolved_at":"2027-01-04T13:55:24.417952+00:00","recorded_at":"2027-01-04T13:55:24.417952+00:00","note":null},"notes":[],"corrections":[]}}]',0);
INSERT INTO "synced" VALUES('4e781290ff44c1d4-2027-01-05',15,'07ad81c39cb01dcd',0,'[{"seen":["07ad81c39cb01dcd"],"marks":{"":"07ad81c39cb01dcd"},"question":{"id":0,"uid":"4e781290ff44c1d4-2027-01-05","title":"Will I walk today?","kind":"binary","asked_at":"2027-01-04T13:55:24.840522+00:00","asked_on":"2027-01-04","forecasts":[{"probability":0.7,"crowd":null,"options":null,"low":null,"high":null,"confidence":null,"made_at":"2027-01-04T13:55:24.840522+00:00","recorded_at":"2027-01-04T13:55:24.840522+00:00","why":null,"uid":"0000-55c92de5"}],"due":"2027-01-05","closes_at":"2027-01-05T23:00:00+00:00","snoozed_until":null,"criteria":null,"unit":null,"tags":[],"batch":null,"amended":false,"every":"day","series":"will i walk today?","resolution":null,"notes":[],"corrections":[]}}]',0);
INSERT INTO "synced" VALUES('inbox-439e1bcb06b4754b-047f5025de406069-0',13,'db42ac4dee581624',0,'[{"seen":["db42ac4dee581624"],"marks":{"":"db42ac4dee581624"},"question":{"id":0,"uid":"inbox-439e1bcb06b4754b-047f5025de406069-0","title":"How many people come","kind":"range","asked_at":"2027-01-03T07:15:00+00:00","asked_on":"2027-01-03","forecasts":[{"probability":null,"crowd":null,"options":null,"low":10000.0,"high":25000.0,"confidence":0.8,"made_at":"2027-01-03T07:15:00+00:00","recorded_at":"2027-01-04T13:55:24.275797+00:00","why":null,"uid":"0000"}],"due":null,"closes_at":null,"snoozed_until":null,"criteria":null,"unit":null,"tags":["party"],"batch":null,"amended":false,"every":null,"series":null,"resolution":null,"notes":[],"corrections":[]}}]',0);
INSERT INTO "synced" VALUES('e69912fdcabb058e-2027-01-01',10,'a471ffa0a0fea8a5',29,'[{"seen":["9f197064d0c60529","aa3d503064ff13da"],"marks":{"":"9f197064d0c60529","criteria":"aa3d503064ff13da","correction e8ec239f1043a4bd 1":"aa3d503064ff13da"},"question":{"id":0,"uid":"e69912fdcabb058e-2027-01-01","title":"Will I go to the gym today?","kind":"binary","asked_at":"2026-12-31T23:00:00+00:00","asked_on":"2027-01-01","forecasts":[{"probability":0.65,"crowd":null,"options":null,"low":null,"high":null,"confidence":null,"made_at":"2026-12-31T23:00:00+00:00","recorded_at":"2027-01-02T09:00:00+00:00","why":null,"uid":"0000-01d64678"}],"due":"2027-01-01","closes_at":"2027-01-01T23:00:00+00:00","snoozed_until":null,"criteria":"An hour","unit":null,"tags":[],"batch":null,"amended":false,"every":"day","series":"will i go to the gym today?","resolution":null,"notes":[],"corrections":[{"field":"forecast","old":null,"new":null,"made_at":"2027-01-02T10:00:00+00:00","source":null,"old_value":{"uid":"0000-01d64678","probability":0.6},"new_value":{"uid":"0000-01d64678","probability":0.65}},{"field":"criteria","old":null,"new":null,"made_at":"2027-01-02T12:00:00+00:00","source":null,"old_value":null,"new_value":"An hour"}]}},{"seen":["9f197064d0c60529","c7bf576e52b23dca"],"marks":{"":"9f197064d0c60529","criteria":"c7bf576e52b23dca","correction 0ba59aa369916ec7 1":"c7bf576e52b23dca"},"question":{"id":0,"uid":"e69912fdcabb058e-2027-01-01","title":"Will I go to the gym today?","kind":"binary","asked_at":"2026-12-31T23:00:00+00:00","asked_on":"2027-01-01","forecasts":[{"probability":0.65,"crowd":null,"options":null,"low":null,"high":null,"confidence":null,"made_at":"2026-12-31T23:00:00+00:00","recorded_at":"2027-01-02T09:00:00+00:00","why":null,"uid":"0000-01d64678"}],"due":"2027-01-01","closes_at":"2027-01-01T23:00:00+00:00","snoozed_until":null,"criteria":"Half an hour","unit":null,"tags":[],"batch":null,"amended":false,"every":"day","series":"will i go to the gym today?","resolution":null,"notes":[],"corrections":[{"field":"forecast","old":null,"new":null,"made_at":"2027-01-02T10:00:00+00:00","source":null,"old_value":{"uid":"0000-01d64678","probability":0.6},"new_value":{"uid":"0000-01d64678","probability":0.65}},{"field":"criteria","old":null,"new":null,"made_at":"2027-01-02T11:00:00+00:00","source":null,"old_value":null,"new_value":"Half an hour"}]}}]',0);
INSERT INTO "synced" VALUES('1aaf7de6a3cc-d5e59b162966',16,'2fdd4cccc20f682f',0,'[{"seen":["2fdd4cccc20f682f"],"marks":{"":"2fdd4cccc20f682f"},"question":{"id":0,"uid":"1aaf7de6a3cc-d5e59b162966","title":"The tram line opens","kind":"binary","asked_at":"2027-01-05T12:00:01.337990+00:00","asked_on":"2027-01-05","forecasts":[{"probability":0.3,"crowd":null,"options":null,"low":null,"high":null,"confidence":null,"made_at":"2027-01-05T12:00:01.337990+00:00","recorded_at":"2027-01-05T12:00:01.337990+00:00","why":null,"uid":"0000"}],"due":null,"closes_at":null,"snoozed_until":null,"criteria":"In the timetable","unit":null,"tags":[],"batch":253609047262743,"amended":false,"every":null,"series":null,"resolution":null,"notes":[],"corrections":[]}}]',0);
INSERT INTO "synced" VALUES('inbox-82392b9dd9b484bf-f46ab6e66ff10a4d-0',17,'11abe149ec8b1bd9',0,'[{"seen":["11abe149ec8b1bd9"],"marks":{"":"11abe149ec8b1bd9"},"question":{"id":0,"uid":"inbox-82392b9dd9b484bf-f46ab6e66ff10a4d-0","title":"The parcel comes by Friday","kind":"binary","asked_at":"2027-01-05T08:15:00+00:00","asked_on":"2027-01-05","forecasts":[{"probability":0.6,"crowd":null,"options":null,"low":null,"high":null,"confidence":null,"made_at":"2027-01-05T08:15:00+00:00","recorded_at":"2027-01-05T12:00:01.755271+00:00","why":null,"uid":"0000"},{"probability":0.8,"crowd":null,"options":null,"low":null,"high":null,"confidence":null,"made_at":"2027-01-05T09:00:00+00:00","recorded_at":"2027-01-05T12:00:01.799206+00:00","why":null,"uid":"0000-d890db7119d9a4ec"}],"due":"2027-01-08","closes_at":"2027-01-09T00:00:00+00:00","snoozed_until":null,"criteria":null,"unit":null,"tags":[],"batch":null,"amended":false,"every":null,"series":null,"resolution":null,"notes":[{"text":"On the van","made_at":"2027-01-05T09:05:00+00:00"}],"corrections":[]}}]',0);
CREATE TABLE tags (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	question_id INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	CONSTRAINT uq_tags_question_id_name UNIQUE (question_id, name), 
	CONSTRAINT fk_tags_question_id FOREIGN KEY(question_id) REFERENCES questions (id)
);
INSERT INTO "tags" VALUES(1,1,'city');
INSERT INTO "tags" VALUES(2,2,'home');
INSERT INTO "tags" VALUES(3,4,'travel');
INSERT INTO "tags" VALUES(4,9,'work');
INSERT INTO "tags" VALUES(5,13,'party');
CREATE TABLE undo_images (
	step_id INTEGER NOT NULL, 
	table_name TEXT NOT NULL, 
	row_id INTEGER NOT NULL, 
	image TEXT, 
	CONSTRAINT pk_undo_images PRIMARY KEY (step_id, table_name, row_id), 
	CONSTRAINT fk_undo_images_step_id FOREIGN KEY(step_id) REFERENCES undo_steps (id)
)
 WITHOUT ROWID

;
CREATE TABLE "undo_steps" (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	description TEXT NOT NULL, 
	undone BOOLEAN NOT NULL, 
	added_ids JSON NOT NULL, 
	question_ids JSON NOT NULL
);
INSERT INTO "undo_steps" VALUES(37,'import "sheet.csv" (1 added, 0 updated)',0,'{"questions": [16, 16], "forecasts": [19, 19], "imported_rows": [1, 1]}','[[16, 16]]');
INSERT INTO "undo_steps" VALUES(38,'take 3 from the inbox',0,'{"questions": [17, 17], "forecasts": [20, 21], "notes": [4, 4], "inbox_commands": [1, 2]}','[[17, 17], [17, 17], [17, 17]]');
CREATE INDEX ix_options_question_id ON options (question_id);
CREATE INDEX ix_notes_question_id ON notes (question_id);
CREATE INDEX ix_questions_open ON questions (due, snoozed_until, status) WHERE status = 'open';
CREATE INDEX ix_questions_series ON questions (series, asked_at) WHERE series IS NOT NULL;
CREATE INDEX ix_forecasts_question_id ON forecasts (question_id);
CREATE INDEX ix_corrections_question_id ON corrections (question_id);
CREATE INDEX ix_questions_asked_at ON questions (asked_at);
CREATE INDEX ix_synced_changed_at_question_id ON synced (changed_at, question_id);
CREATE INDEX ix_synced_unsent ON synced (unsent) WHERE unsent;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('undo_steps',38);
INSERT INTO "sqlite_sequence" VALUES('questions',17);
INSERT INTO "sqlite_sequence" VALUES('forecasts',21);
INSERT INTO "sqlite_sequence" VALUES('tags',5);
INSERT INTO "sqlite_sequence" VALUES('notes',4);
INSERT INTO "sqlite_sequence" VALUES('resolutions',8);
INSERT INTO "sqlite_sequence" VALUES('corrections',11);
INSERT INTO "sqlite_sequence" VALUES('options',5);
INSERT INTO "sqlite_sequence" VALUES('deleted_questions',2);
INSERT INTO "sqlite_sequence" VALUES('imported_rows',1);
INSERT INTO "sqlite_sequence" VALUES('inbox_commands',2);
COMMIT;

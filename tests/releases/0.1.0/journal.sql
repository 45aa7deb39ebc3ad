PRAGMA application_id = 1114794354;
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO alembic_version VALUES('0001');
CREATE TABLE questions (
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
	CONSTRAINT ck_questions_title CHECK (title <> ''), 
	CONSTRAINT ck_questions_kind CHECK (kind IN ('binary', 'choice', 'range')), 
	CONSTRAINT ck_questions_status CHECK (status IN ('open', 'resolved')), 
	CONSTRAINT ck_questions_deadline CHECK ((due IS NULL) = (closes_at IS NULL)), 
	CONSTRAINT uq_questions_uid UNIQUE (uid)
);
INSERT INTO questions VALUES(1,'Will the café reopen?','binary','resolved',1772353800000000,'2026-03-01','2026-04-01',1775080800000000,NULL,NULL,1,NULL,'Serving coffee','6a494a0c3a3aed0b32c6288b');
INSERT INTO questions VALUES(2,'Which flat will we take?','choice','resolved',1774994400000000,'2026-04-01',NULL,NULL,NULL,NULL,0,NULL,NULL,'2c9a216cd33c6c291f5dfd07');
INSERT INTO questions VALUES(3,'How cold will it get?','range','resolved',1767999600000000,'2026-01-10','2026-01-31',1769900400000000,NULL,NULL,0,'°C',NULL,'6851d46fdd3a01f0c1e17f84');
INSERT INTO questions VALUES(4,'Will it rain in 東京? 🌧','binary','open',1798885543499320,'2027-01-02','2030-02-01',1896217200000000,NULL,NULL,0,NULL,'Any rain','0dde49eb8b44df599c5e55fb');
INSERT INTO questions VALUES(5,'Will the vote pass?','binary','resolved',1798885544146280,'2027-01-02',NULL,NULL,NULL,158512178149364,0,NULL,NULL,'51d979a0fb9b521235309fa8');
INSERT INTO questions VALUES(6,'Will the recount matter?','binary','resolved',1798885544146280,'2027-01-02',NULL,NULL,NULL,158512178149364,0,NULL,NULL,'e621d84037a5b480bbbef57f');
INSERT INTO questions VALUES(7,'How cold will it get?','range','open',1798885544336679,'2027-01-02','2027-01-23',1800745200000000,NULL,NULL,0,'°C',NULL,'9622c0eba0fee0199a9dfa03');
CREATE TABLE forecasts (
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
	CONSTRAINT ck_forecasts_probability CHECK (probability BETWEEN 0 AND 1), 
	CONSTRAINT ck_forecasts_crowd CHECK (crowd BETWEEN 0 AND 1), 
	CONSTRAINT ck_forecasts_range CHECK (low <= high AND confidence BETWEEN 0 AND 1), 
	CONSTRAINT fk_forecasts_question_id FOREIGN KEY(question_id) REFERENCES questions (id)
);
INSERT INTO forecasts VALUES(1,1,1772353800000000,1798885541054823,0.69999999999999995559,0.5500000000000000444,NULL,NULL,NULL,'A sign in the window');
INSERT INTO forecasts VALUES(2,1,1773097200000000,1798885541312915,0.8000000000000000444,NULL,NULL,NULL,NULL,'Painters are in');
INSERT INTO forecasts VALUES(3,2,1774994400000000,1798885542497888,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO forecasts VALUES(4,2,1775340000000000,1798885542686698,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO forecasts VALUES(5,3,1767999600000000,1798885543091068,NULL,NULL,-4.5,3.0,0.9000000000000000222,NULL);
INSERT INTO forecasts VALUES(6,4,1798885543499320,1798885543499320,0.005000000000000000104,NULL,NULL,NULL,NULL,NULL);
INSERT INTO forecasts VALUES(7,5,1798885544146280,1798885544146280,0.8000000000000000444,NULL,NULL,NULL,NULL,NULL);
INSERT INTO forecasts VALUES(8,6,1798885544146280,1798885544146280,0.31506042899461805806,NULL,NULL,NULL,NULL,NULL);
INSERT INTO forecasts VALUES(9,7,1798885544336679,1798885544336679,NULL,NULL,-4.5,3.0,0.9000000000000000222,NULL);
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
INSERT INTO options VALUES(1,2,3,'Canal Street',0.59999999999999997779);
INSERT INTO options VALUES(2,2,3,'Mill Lane',0.29999999999999998889);
INSERT INTO options VALUES(3,2,4,'Canal Street',0.59999999999999997779);
INSERT INTO options VALUES(4,2,4,'Mill Lane',0.29999999999999998889);
INSERT INTO options VALUES(5,2,4,'Park Row',0.050000000000000002775);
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
INSERT INTO resolutions VALUES(2,1,'yes',NULL,1774738799999999,1798885542280518,'Open at last');
INSERT INTO resolutions VALUES(3,2,'Canal Street',NULL,1775771999999999,1798885542872975,NULL);
INSERT INTO resolutions VALUES(4,3,NULL,-6.25,1769900399999999,1798885543280836,NULL);
INSERT INTO resolutions VALUES(5,5,'yes',NULL,1798885544146280,1798885544146280,NULL);
INSERT INTO resolutions VALUES(6,6,'ambiguous',NULL,1798885544146280,1798885544146280,NULL);
CREATE TABLE tags (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	question_id INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	CONSTRAINT uq_tags_question_id_name UNIQUE (question_id, name), 
	CONSTRAINT fk_tags_question_id FOREIGN KEY(question_id) REFERENCES questions (id)
);
INSERT INTO tags VALUES(1,1,'city');
INSERT INTO tags VALUES(2,2,'home');
INSERT INTO tags VALUES(3,4,'travel');
CREATE TABLE notes (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	question_id INTEGER NOT NULL, 
	text TEXT NOT NULL, 
	made_at INTEGER NOT NULL, 
	CONSTRAINT fk_notes_question_id FOREIGN KEY(question_id) REFERENCES questions (id)
);
INSERT INTO notes VALUES(1,1,replace('Saw the owner.\nShe was carrying chairs.','\n',char(10)),1798885541496571);
CREATE TABLE corrections (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	question_id INTEGER NOT NULL, 
	field TEXT NOT NULL, 
	old TEXT, 
	new TEXT, 
	made_at INTEGER NOT NULL, 
	CONSTRAINT fk_corrections_question_id FOREIGN KEY(question_id) REFERENCES questions (id)
);
INSERT INTO corrections VALUES(1,1,'resolution','NO on Fri 20 Mar 2026',NULL,1798885541907048);
INSERT INTO corrections VALUES(2,1,'resolution note','Misread the sign',NULL,1798885541907048);
INSERT INTO corrections VALUES(3,1,'forecast','85%','80%',1798885542094273);
INSERT INTO corrections VALUES(4,4,'title','明日は雨 🌧','Will it rain in 東京? 🌧',1798885543875586);
INSERT INTO corrections VALUES(5,4,'criteria',NULL,'Any rain',1798885543875586);
INSERT INTO corrections VALUES(6,4,'deadline','Tue 1 Jan 2030','Fri 1 Feb 2030',1798885543875586);
INSERT INTO corrections VALUES(7,4,'tags',NULL,'travel',1798885543875586);
CREATE TABLE deleted_questions (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	uid TEXT NOT NULL, 
	CONSTRAINT uq_deleted_questions_uid UNIQUE (uid)
);
INSERT INTO deleted_questions VALUES(1,'82d311b246818a17a4953071');
CREATE TABLE undo_steps (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	description TEXT NOT NULL, 
	undone BOOLEAN NOT NULL, 
	added_ids TEXT NOT NULL
);
INSERT INTO undo_steps VALUES(1,'add #1 "Will the café reopen?"',0,'{"questions": [1, 1], "forecasts": [1, 1], "tags": [1, 1]}');
INSERT INTO undo_steps VALUES(2,'update #1 "Will the café reopen?"',0,'{"forecasts": [2, 2]}');
INSERT INTO undo_steps VALUES(3,'note on #1 "Will the café reopen?"',0,'{"notes": [1, 1]}');
INSERT INTO undo_steps VALUES(4,'resolve #1 "Will the café reopen?"',0,'{"resolutions": [1, 1]}');
INSERT INTO undo_steps VALUES(5,'reopen #1 "Will the café reopen?"',0,'{"corrections": [1, 2]}');
INSERT INTO undo_steps VALUES(6,'edit #1 "Will the café reopen?"',0,'{"corrections": [3, 3]}');
INSERT INTO undo_steps VALUES(7,'resolve #1 "Will the café reopen?"',0,'{"resolutions": [2, 2]}');
INSERT INTO undo_steps VALUES(8,'add #2 "Which flat will we take?"',0,'{"questions": [2, 2], "forecasts": [3, 3], "tags": [2, 2], "options": [1, 2]}');
INSERT INTO undo_steps VALUES(9,'update #2 "Which flat will we take?"',0,'{"forecasts": [4, 4], "options": [3, 5]}');
INSERT INTO undo_steps VALUES(10,'resolve #2 "Which flat will we take?"',0,'{"resolutions": [3, 3]}');
INSERT INTO undo_steps VALUES(11,'add #3 "How cold will it get?"',0,'{"questions": [3, 3], "forecasts": [5, 5]}');
INSERT INTO undo_steps VALUES(12,'resolve #3 "How cold will it get?"',0,'{"resolutions": [4, 4]}');
INSERT INTO undo_steps VALUES(13,'add #4 "明日は雨 🌧"',0,'{"questions": [4, 4], "forecasts": [6, 6]}');
INSERT INTO undo_steps VALUES(14,'snooze #4 "明日は雨 🌧"',0,'{}');
INSERT INTO undo_steps VALUES(15,'edit #4 "明日は雨 🌧"',0,'{"tags": [3, 3], "corrections": [4, 7]}');
INSERT INTO undo_steps VALUES(16,'import "old.csv" (2 added, 0 updated)',0,'{"questions": [5, 6], "forecasts": [7, 8], "resolutions": [5, 6]}');
INSERT INTO undo_steps VALUES(17,'add #7 "How cold will it get?"',0,'{"questions": [7, 7], "forecasts": [9, 9]}');
INSERT INTO undo_steps VALUES(18,'rename the tag "town" to "city"',0,'{}');
INSERT INTO undo_steps VALUES(19,'add #8 "A mistake"',0,'{"questions": [8, 8], "forecasts": [10, 10]}');
INSERT INTO undo_steps VALUES(20,'delete #8 "A mistake"',0,'{"deleted_questions": [1, 1]}');
INSERT INTO undo_steps VALUES(21,'note on #4 "Will it rain in 東京? 🌧"',1,'{}');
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
INSERT INTO undo_images VALUES(4,'questions',1,'[1,"Will the café reopen?","binary","open",1772353800000000,"2026-03-01","2026-04-01",1775080800000000,null,null,0,null,"Serving coffee","6a494a0c3a3aed0b32c6288b"]');
INSERT INTO undo_images VALUES(5,'questions',1,'[1,"Will the café reopen?","binary","resolved",1772353800000000,"2026-03-01","2026-04-01",1775080800000000,null,null,0,null,"Serving coffee","6a494a0c3a3aed0b32c6288b"]');
INSERT INTO undo_images VALUES(5,'resolutions',1,'[1,1,"no",null,1774047599999999,1798885541682454,"Misread the sign"]');
INSERT INTO undo_images VALUES(6,'forecasts',2,'[2,1,1773097200000000,1798885541312915,"0.85",null,null,null,null,"Painters are in"]');
INSERT INTO undo_images VALUES(6,'questions',1,'[1,"Will the café reopen?","binary","open",1772353800000000,"2026-03-01","2026-04-01",1775080800000000,null,null,0,null,"Serving coffee","6a494a0c3a3aed0b32c6288b"]');
INSERT INTO undo_images VALUES(7,'questions',1,'[1,"Will the café reopen?","binary","open",1772353800000000,"2026-03-01","2026-04-01",1775080800000000,null,null,1,null,"Serving coffee","6a494a0c3a3aed0b32c6288b"]');
INSERT INTO undo_images VALUES(10,'questions',2,'[2,"Which flat will we take?","choice","open",1774994400000000,"2026-04-01",null,null,null,null,0,null,null,"2c9a216cd33c6c291f5dfd07"]');
INSERT INTO undo_images VALUES(12,'questions',3,'[3,"How cold will it get?","range","open",1767999600000000,"2026-01-10","2026-01-31",1769900400000000,null,null,0,"°C",null,"6851d46fdd3a01f0c1e17f84"]');
INSERT INTO undo_images VALUES(14,'questions',4,'[4,"明日は雨 🌧","binary","open",1798885543499320,"2027-01-02","2030-01-01",1893538800000000,null,null,0,null,null,"0dde49eb8b44df599c5e55fb"]');
INSERT INTO undo_images VALUES(15,'questions',4,'[4,"明日は雨 🌧","binary","open",1798885543499320,"2027-01-02","2030-01-01",1893538800000000,"2029-06-01",null,0,null,null,"0dde49eb8b44df599c5e55fb"]');
INSERT INTO undo_images VALUES(18,'tags',1,'[1,1,"town"]');
INSERT INTO undo_images VALUES(20,'forecasts',10,'[10,8,1798885544700725,1798885544700725,"0.5",null,null,null,null,null]');
INSERT INTO undo_images VALUES(20,'questions',8,'[8,"A mistake","binary","open",1798885544700725,"2027-01-02",null,null,null,null,0,null,null,"82d311b246818a17a4953071"]');
INSERT INTO undo_images VALUES(21,'notes',2,'[2,4,"Undone",1798885545075807]');
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('questions',8);
INSERT INTO sqlite_sequence VALUES('forecasts',10);
INSERT INTO sqlite_sequence VALUES('tags',3);
INSERT INTO sqlite_sequence VALUES('undo_steps',21);
INSERT INTO sqlite_sequence VALUES('notes',2);
INSERT INTO sqlite_sequence VALUES('resolutions',6);
INSERT INTO sqlite_sequence VALUES('corrections',7);
INSERT INTO sqlite_sequence VALUES('options',5);
INSERT INTO sqlite_sequence VALUES('deleted_questions',1);
CREATE INDEX ix_questions_open ON questions (due, snoozed_until, status) WHERE status = 'open';
CREATE INDEX ix_forecasts_question_id_made_at ON forecasts (question_id, made_at);
CREATE INDEX ix_options_question_id ON options (question_id);
CREATE INDEX ix_notes_question_id ON notes (question_id);
CREATE INDEX ix_corrections_question_id ON corrections (question_id);
COMMIT;

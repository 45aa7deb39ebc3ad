from tests.support import ledger_of, sql


def test_an_update_keeps_no_copy_of_the_earlier_forecasts_for_undo(cli, path):
    cli("add", "Which way?", "--option", "North=50", "--option", "South=30")
    for chance in (40, 35, 20):
        cli("update", 1, "--option", f"North={chance}")
        cli("note", 1, f"Down to {chance}")
    assert sql(path, "SELECT count(*) FROM forecasts") == [(4,)]
    assert sql(path, "SELECT * FROM undo_images") == []


def test_saving_a_question_as_it_is_makes_no_undo_step(cli, path):
    cli("add", "Which way?", "--option", "North=50", "--option", "South=30", "-t", "walks")
    cli("resolve", 1, "North")
    ledger_of(path).change("keep", 1, lambda entry, now: entry)
    assert "resolve" in cli("undo")


def test_a_change_to_nothing_but_the_order_of_options_is_saved(cli, path):
    cli("add", "Which way?", "--option", "North=50", "--option", "South=30")
    cli("update", 1, "--option", "North=40")

    def reverse_the_first(entry, now):
        first, second = entry.forecasts
        belief = first.belief._replace(options=dict(reversed(first.belief.options.items())))
        return entry._replace(forecasts=(first._replace(belief=belief), second))

    def stored():
        return [list(each.belief.options.items()) for each in ledger_of(path).entry(1).forecasts]

    ledger_of(path).change("reverse", 1, reverse_the_first)
    assert stored() == [[("South", 0.3), ("North", 0.5)], [("North", 0.4), ("South", 0.3)]]
    cli("undo")
    assert stored() == [[("North", 0.5), ("South", 0.3)], [("North", 0.4), ("South", 0.3)]]

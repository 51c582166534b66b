"""The map of panels and tabs."""

from explorer.registry import page_names, panels


def test_every_tab_has_a_question_and_a_title_of_its_own():
    for panel in panels():
        tabs = [panel.tab(name) for name in panel.tabs]
        assert len({tab.title for tab in tabs}) == len(tabs)
        assert all(tab.question.endswith("?") and tab.other_names for tab in tabs), panel.title
    assert len({panel.title for panel in panels()}) == len(panels())
    assert len(set(page_names())) == len(page_names())


def test_every_panel_is_in_sight_and_whole_in_the_smallest_window(in_town):
    navigation = in_town.workspace.navigation
    buttons = navigation.buttons.values()
    for each in buttons:
        assert each.sizeHint().width() <= each.width()
        assert "…" not in each.text()
    needed = navigation.widget().minimumSizeHint().height()
    assert needed <= navigation.height()


def test_chosen_words_keep_a_field_for_time_and_one_for_groups(user, source_of):
    texts = ["tea and cake", "more tea", "cake alone", "tea again"]
    user.open(source_of(*texts, side=["a", "b", "a", "b"], year=[1990, 1991, 1992, 1993]))
    workspace = user.workspace
    page = user.go("conditional-frequency")
    assert (workspace.panel.title, page.asked.field) == ("Words over time", "year")
    for field in ("side", "year"):
        page.adopt({"field": field})
        user.settle()
        assert page.no_trend.isVisible() == (field == "side")
    user.click(workspace.navigation.buttons["Compare groups"])
    user.click(workspace.tabs.buttons["conditional-frequency"])
    assert (workspace.panel.title, page.asked.field) == ("Compare groups", "side")
    assert not page.no_trend.isVisible()
    user.click(workspace.navigation.buttons["Words over time"])
    assert page.asked.field == "year"
    user.search("tea, cake")
    assert (user.page, page.shown[0].analysis.word) == (page, ("tea", "cake"))

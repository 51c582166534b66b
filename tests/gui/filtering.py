from explorer.gui.dialogs.filter import FilterPopup


def start_filter(user, subject, editor=None):
    user.click((editor or user.workspace.top_bar.scope).add_button)
    popup = user.shown(FilterPopup)
    user.choose(popup.subject, subject)
    return popup


def filter_by_value(user, field, value, editor=None):
    popup = start_filter(user, field, editor)
    user.type(popup.page.search, value)
    values = popup.page.list
    user.click(values.viewport(), values.visualItemRect(values.item(0)).center())
    user.click(popup.apply_button)

from explorer.gui.dialogs.filter import FilterPopup


def start_filter(user, subject, editor=None):
    user.click((editor or user.workspace.top_bar.scope).add_button)
    popup = user.shown(FilterPopup)
    user.choose(popup.subject, subject)
    return popup


def filter_by_value(user, field, value, editor=None, *, leave_out=False, joint=None):
    popup = start_filter(user, field, editor)
    user.type(popup.page.search, value)
    values = popup.page.list
    user.click(values.viewport(), values.visualItemRect(values.item(0)).center())
    if joint:
        user.click(popup.joint.buttons[joint])
    user.click(popup.leave_button if leave_out else popup.apply_button)

"""Topic models, and ways of browsing one."""

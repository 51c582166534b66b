"""What a clustering's scores come to, in plain words."""

from explorer.features.clusters.chance import ChanceFacts

# The NMI from which each wording holds.
_MATCHES = ((0.7, "closely"), (0.4, "in part"), (0.15, "loosely"), (0.0, "hardly at all"))


def verdict(facts: ChanceFacts, clusters: int) -> tuple[str, str]:
    """A few words on the clusters, and a sentence that explains them."""
    if facts["is_above"] is None:
        return "Not compared with chance", ""
    if clusters < 2 and not facts["is_above"]:
        return "No groups stand out", "There is nothing here to tell apart."
    if not facts["is_fitted"]:
        if facts["is_above"]:
            return "Better than chance", "These groups differ in their words more than random ones."
        return "No better than chance", "Random groups of these sizes differ about as much."
    if facts["is_above"]:
        return (
            "Better than chance",
            "The same words dealt out at random give clearly looser clusters.",
        )
    return (
        "No better than chance",
        "The same words dealt out at random cluster about as well, so these may be noise.",
    )


def match_with(against: str, nmi: float) -> str:
    """A sentence on how well the clusters agree with a field or run; empty if NMI is undefined."""
    wordings = (wording for least, wording in _MATCHES if nmi >= least)
    return next((f"These match “{against}” {wording} (NMI {nmi:.2f})." for wording in wordings), "")

"""The panels, in the order of the navigation."""

from dataclasses import dataclass

from explorer.gui.panels.classify import ClassifyPage, FeaturesPage, PredictionsPage
from explorer.gui.panels.cluster_views import DendrogramPage, MapPage, SweepPage
from explorer.gui.panels.clusters import ClustersPage
from explorer.gui.panels.collocates import CollocatesPage, PhrasesPage, TwoWordsPage
from explorer.gui.panels.compare import (
    AgreementPage,
    FlowPage,
    MapsPage,
    OverlapPage,
    StabilityPage,
    TreesPage,
)
from explorer.gui.panels.concordance import ConcordancePage
from explorer.gui.panels.distribution import BreakdownPage, PlotPage
from explorer.gui.panels.documents import DocumentsPage
from explorer.gui.panels.frequency import ByFieldPage, FrequencyPage, TwoScopesPage
from explorer.gui.panels.grammar import AccuracyPage, SketchPage, SpansPage
from explorer.gui.panels.held_out import AcrossGroupsPage, PerplexityPage, SurprisePage
from explorer.gui.panels.keywords import KeywordsPage
from explorer.gui.panels.language import BigramsPage, PredictPage, ScorePage
from explorer.gui.panels.matrix import MatrixPage
from explorer.gui.panels.overview import GroupsPage, SummaryPage
from explorer.gui.panels.page import Page
from explorer.gui.panels.report import ReportPage
from explorer.gui.panels.search import EvaluationPage, SearchPage
from explorer.gui.panels.tokens import TokensPage
from explorer.gui.panels.topics import (
    AlignmentPage,
    InferencePage,
    PrevalencePage,
    TopicsPage,
    TopicSweepPage,
)
from explorer.gui.panels.tuning import LearningPage, ModelsPage, NetworkPage, TuningPage
from explorer.gui.panels.vectors import (
    AxesPage,
    KindsPage,
    NeighboursPage,
    ScoresPage,
    TwoSidesPage,
    WordMapPage,
)
from explorer.gui.panels.viewer import ArcsPage, ChunksPage, TagsPage, TreePage
from explorer.gui.panels.wordnet import WordNetPage


@dataclass(frozen=True)
class Panel:
    """Its pages are its tabs, and its icon has its title as a name."""

    title: str
    section: str
    manual: str  # the page and heading of its help
    pages: tuple[type[Page], ...]


PANELS = (
    Panel("Overview", "Corpus", "window#panels", (SummaryPage, GroupsPage, ReportPage)),
    Panel("Documents", "Corpus", "window#panels", (DocumentsPage,)),
    Panel("Search", "Corpus", "search#ranked-search", (SearchPage, EvaluationPage, MatrixPage)),
    Panel("Frequency", "Words", "window#panels", (FrequencyPage, TwoScopesPage, ByFieldPage)),
    Panel("Concordance", "Words", "search", (ConcordancePage, BreakdownPage, PlotPage)),
    Panel("Collocates", "Words", "search#collocates", (CollocatesPage, TwoWordsPage, PhrasesPage)),
    Panel("Keywords", "Words", "search#keywords", (KeywordsPage,)),
    Panel("Tokens", "Words", "measures", (TokensPage,)),
    Panel("Viewer", "Grammar", "grammar#viewer", (TagsPage, ArcsPage, TreePage, ChunksPage)),
    Panel("Patterns", "Grammar", "grammar#counting", (SketchPage, SpansPage, AccuracyPage)),
    Panel("WordNet", "Grammar", "grammar#counting", (WordNetPage,)),
    Panel("Clusters", "Models", "clusters", (ClustersPage, SweepPage, DendrogramPage)),
    Panel("Map", "Models", "clusters#maps-and-trees", (MapPage,)),
    Panel(
        "Compare",
        "Models",
        "clusters#maps-and-trees",
        (MapsPage, FlowPage, OverlapPage, AgreementPage, StabilityPage, TreesPage),
    ),
    Panel(
        "Topics",
        "Models",
        "topics",
        (TopicsPage, PrevalencePage, InferencePage, TopicSweepPage, AlignmentPage),
    ),
    Panel(
        "Vectors",
        "Models",
        "topics#word-vectors",
        (NeighboursPage, WordMapPage, AxesPage, KindsPage, TwoSidesPage, ScoresPage),
    ),
    Panel(
        "Classify",
        "Models",
        "classify",
        (
            ClassifyPage,
            FeaturesPage,
            PredictionsPage,
            ModelsPage,
            LearningPage,
            TuningPage,
            NetworkPage,
        ),
    ),
    Panel(
        "Language",
        "Models",
        "language",
        (ScorePage, PredictPage, BigramsPage, SurprisePage, PerplexityPage, AcrossGroupsPage),
    ),
)
PAGES = {page.analysis.name: (panel, page) for panel in PANELS for page in panel.pages}

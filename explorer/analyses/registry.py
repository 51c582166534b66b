"""Every analysis, by the name that the command line and Python know it by."""

from explorer.analyses.base import Analysis
from explorer.analyses.breakdown import Breakdown
from explorer.analyses.classifying.comparing import CompareClassifiers, LearningCurve, Tuning
from explorer.analyses.classifying.curves import NetworkCurves
from explorer.analyses.classifying.evaluating import Classify
from explorer.analyses.classifying.explaining import ClassFeatures
from explorer.analyses.classifying.predicting import Predict
from explorer.analyses.clustering.clusters import Clusters, Sweep
from explorer.analyses.clustering.comparing import CompareClusterings, Overlap
from explorer.analyses.clustering.dendrogram import Dendrogram
from explorer.analyses.clustering.flow import Flow
from explorer.analyses.clustering.maps import CompareMaps, Map
from explorer.analyses.clustering.reruns import CompareTrees, Stability
from explorer.analyses.collocates import Collocates
from explorer.analyses.compare_collocates import CompareCollocates
from explorer.analyses.compare_frequencies import CompareFrequencies
from explorer.analyses.concordance import Concordance
from explorer.analyses.conditional_frequency import ConditionalFrequency
from explorer.analyses.documents import Documents
from explorer.analyses.duplicates import Duplicates
from explorer.analyses.field_values import FieldValues
from explorer.analyses.frequency import Frequency
from explorer.analyses.grammar.accuracy import AnnotationAccuracy
from explorer.analyses.grammar.annotations import Annotations
from explorer.analyses.grammar.sketch import WordSketch
from explorer.analyses.grammar.span_counts import SpanCounts
from explorer.analyses.grammar.views import Chunking, Constituents, Dependencies, TaggedText
from explorer.analyses.grammar.wordnet import WordNet
from explorer.analyses.groups import CompareGroups
from explorer.analyses.hit_places import HitPlaces
from explorer.analyses.keywords import Keywords
from explorer.analyses.language.evaluating import CrossPerplexity, Perplexity
from explorer.analyses.language.predicting import Bigrams, NextWord
from explorer.analyses.language.scoring import LanguageModel
from explorer.analyses.language.surprise import Surprise
from explorer.analyses.matrix import DocumentMatrix
from explorer.analyses.phrases import Phrases
from explorer.analyses.search import Search
from explorer.analyses.search_accuracy import SearchAccuracy
from explorer.analyses.statistics import Statistics
from explorer.analyses.tokens import Tokens
from explorer.analyses.topics.browsing import Inference, Prevalence, Topics
from explorer.analyses.topics.judging import Alignment, TopicSweep
from explorer.analyses.vectors.neighbours import CompareNeighbours, VectorScores, WordVectors
from explorer.analyses.vectors.pictures import VectorKinds, WordAxes, WordMap
from explorer.errors import ExplorerError, listing

_EVERY: list[type[Analysis]] = [
    Statistics,
    CompareGroups,
    Documents,
    FieldValues,
    Duplicates,
    Frequency,
    CompareFrequencies,
    ConditionalFrequency,
    Concordance,
    Breakdown,
    HitPlaces,
    Collocates,
    CompareCollocates,
    Phrases,
    Keywords,
    Search,
    SearchAccuracy,
    DocumentMatrix,
    Tokens,
    Annotations,
    TaggedText,
    Dependencies,
    Constituents,
    Chunking,
    SpanCounts,
    WordSketch,
    AnnotationAccuracy,
    WordNet,
    LanguageModel,
    NextWord,
    Bigrams,
    Surprise,
    Perplexity,
    CrossPerplexity,
    Clusters,
    Sweep,
    Dendrogram,
    Map,
    CompareMaps,
    Flow,
    Overlap,
    CompareClusterings,
    Stability,
    CompareTrees,
    Topics,
    Prevalence,
    Inference,
    TopicSweep,
    Alignment,
    WordVectors,
    VectorScores,
    CompareNeighbours,
    WordMap,
    WordAxes,
    VectorKinds,
    Classify,
    ClassFeatures,
    Predict,
    CompareClassifiers,
    LearningCurve,
    Tuning,
    NetworkCurves,
]
ANALYSES = {analysis.name: analysis for analysis in _EVERY}


def analysis_named(name: str) -> type[Analysis]:
    if name not in ANALYSES:
        raise ExplorerError(
            f"There is no analysis “{name}”. There are: {listing(ANALYSES, len(ANALYSES))}."
        )
    return ANALYSES[name]

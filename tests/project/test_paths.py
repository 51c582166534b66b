"""No name that is stored in a corpus from outside the library leads to a file."""

from pathlib import Path

import pytest

from explorer import ExplorerError, open_corpus
from explorer.analyses.kept_runs import stored_parameters
from explorer.analyses.spacy_model import default_model
from explorer.analyses.stop_lists import StopLists
from explorer.corpus.runs import Run
from explorer.corpus.subcorpus import Subcorpus
from explorer.features.clusters.partition import Partition
from explorer.features.topics.model import TopicModel
from explorer.parameters import NameOrFile
from explorer.project.annotation_files import annotation_folder, point_to
from explorer.project.library import corpora_folder, may_follow, received_folder
from explorer.project.samples import sample_source
from explorer.project.snapshots import snapshot
from explorer.tasks.opening import describe

# Each is a file in the working folder, though some look like the names of models.
FILES = ["secret", "my-notes", "notes.txt", "owner/model", "en_my_own_model", "../above"]
FILE_PARAMETERS = [
    (analysis.name, name)
    for analysis in (Partition, TopicModel)
    for name, declared in analysis.parameters().items()
    if isinstance(declared.kind, NameOrFile | StopLists)
]


@pytest.fixture
def files(tmp_path, monkeypatch):
    (tmp_path / "here" / "owner").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "here")
    for name in FILES:
        Path(name).write_text("the 1 0\nsea 0 1\nwall 1 1\nwind 2 1\n")
    return [*FILES, str(Path("secret").resolve())]


@pytest.fixture
def theirs(tmp_path):
    return open_corpus(sample_source("town"), language="en", to=tmp_path / "theirs.corpus")


def parameters_of(corpus, analysis, **stored):
    """Those of a run that was kept with these, as they are handed out to repeat it."""
    opened = snapshot(corpus.ref)
    with pytest.MonkeyPatch.context() as patch:
        run = Run(stored="", parameters=stored, scope="", names=[], analysis=analysis)
        patch.setattr(type(opened), "run", lambda *_: run)
        return stored_parameters("kept", analysis, Subcorpus(opened, opened.index.keys[:0]))


def storing(corpus, kind, **about):
    """The corpus, with a note of the model or the grammar that annotated it."""
    (folder := annotation_folder(corpus.ref.folder)).mkdir(exist_ok=True)
    point_to(folder, kind, about | {"folder": "0" * 12})
    return corpus.ref


def test_only_the_librarys_own_folders_are_trusted(tmp_path):
    assert may_follow(corpora_folder() / "a.corpus")
    for parent in (
        tmp_path,
        received_folder(),
        corpora_folder() / "a.corpus",
        corpora_folder() / "..",
    ):
        assert not may_follow(parent / "b.corpus")


@pytest.mark.parametrize(("analysis", "parameter"), FILE_PARAMETERS)
def test_no_parameter_of_a_kept_run_names_a_file(theirs, town, files, analysis, parameter):
    for file in files:
        assert parameters_of(town, analysis, **{parameter: file})[parameter] == file
        with pytest.raises(ExplorerError, match="never followed"):
            parameters_of(theirs, analysis, **{parameter: file})


@pytest.mark.parametrize(
    ("parameter", "names"),
    [
        ("stopwords", ["", "auto", "de", "en-long"]),
        ("embeddings", ["", "minilm", "owner/other"]),
        ("word_vectors", ["", "svd", "skip-gram"]),
    ],
)
def test_a_kept_run_may_name_what_is_built_in_or_downloaded(theirs, files, parameter, names):
    for name in names:
        assert parameters_of(theirs, Partition.name, **{parameter: name}) == {parameter: name}


def test_a_run_on_vectors_from_a_file_is_not_repeated(theirs, files):
    theirs.run("clusters", k=2, word_vectors="secret", keep="kept")
    with pytest.raises(ExplorerError, match="never followed"):
        theirs.run("cluster-stability")


def test_the_model_that_annotated_it_is_no_file(theirs, town, files):
    for file in files:
        assert default_model(snapshot(storing(town, "model", model=file)).index) == file
        assert (
            default_model(snapshot(storing(theirs, "model", model=file)).index) == "en_core_web_sm"
        )
    ref = storing(theirs, "model", model="en_core_web_md")
    assert default_model(snapshot(ref).index) == "en_core_web_md"


def test_its_grammar_is_no_file(theirs, files):
    for file in files:
        assert not describe(storing(theirs, "chunks", grammar=file)).chunk_grammar
    assert describe(storing(theirs, "chunks", grammar="NP: {<NN>}")).chunk_grammar == "NP: {<NN>}"


def test_its_sources_are_not_its_address(theirs, town):
    assert describe(town.ref).address == (sample_source("town"),)
    assert describe(theirs.ref).address == (theirs.ref.folder,)

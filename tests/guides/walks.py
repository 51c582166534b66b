"""Each guide's steps, with what it says will be seen. They also make its pictures."""

import csv
from collections import Counter

from tests.guides.reader import Reader, names_in_bold, pictures_in

# Model-labelled keys for the guide's twenty answers.
FIRST_CODER, SECOND_CODER = "22133323212223322332", "22133323222233323332"


def _open_the_survey_in_clusters(reader):
    reader.open_sample("Town survey")
    reader.press("Clusters", "No thanks")


def survey(reader):
    _open_the_survey_in_clusters(reader)
    reader.see("Better than chance", "Coarse", "Fine", "Merge", "Split", "Junk", "Keywords")
    firsts = [name.split(",")[0] for name in reader.column("Name")]
    assert firsts == ["bus", "rent", "doctor", "park", "bins", "broadband"]
    assert "bus" in reader.column("Typical text")[0]
    reader.click_cell(0, "Name")
    reader.press("Texts")
    answers = reader.column("Opening")
    assert len(answers) == 42
    assert any("internet" in answer for answer in answers[-10:])
    assert "Don't know." in answers[-14:]
    names = ["Buses", "Housing", "Doctors", "Parks", "Rubbish", "Internet"]
    reader.picture("guide-survey-themes")
    for row, name in enumerate(names):
        reader.click_cell(row, "Name")
        reader.press("Rename cluster")
        reader.answer(name)
    assert reader.column("Name") == names

    reader.menu("Edit", "Save as field", near=reader.page)
    reader.answer("theme")
    reader.press("By group or year")
    reader.choose("Field", "area")
    reader.see("Compare")
    reader.click_cell(reader.column("Name").index("Rubbish"), "Name")
    assert "more in Town" in reader.text
    assert float(reader.column("q")[reader.column("Name").index("Rubbish")]) < 0.05
    assert "unlikely to be chance" in reader.text
    reader.picture("guide-survey-areas")

    reader.press("Documents")
    reader.menu("Export", "Original rows with my fields")
    with (saved := reader.name_file("themes.csv")).open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert (len(rows), {row["theme"] for row in rows}) == (199, {*names})
    assert 0.9 < sum(row["theme"].lower() == row["written_about"] for row in rows) / 199 < 1

    reader.menu("File", "Open files")
    reader.name_file(saved.name)
    reader.see("Text column")
    reader.key("Esc")


def groups(reader):
    reader.open_sample("Town survey")
    reader.press("Compare groups", "Keywords")
    reader.choose("Keywords of", "Villages")
    reader.see("Another group", "Filter")
    scores = {word: float(score) for word, score in reader.rows("Word", "Log-likelihood").items()}
    assert [word for word in scores if scores[word] > 0] == ["village", "broadband", "bus"]
    assert {word for word in scores if scores[word] < 0} == {"rent", "park", "bins"}
    assert reader.rows("Word", "Villages", "Reference")["bus"] == ("21", "5")
    reader.picture("guide-groups-keywords")

    reader.click_cell([*scores].index("bus"), "Villages")
    assert [match.lower() for match in reader.column("Match")] == ["bus"] * 21
    reader.press("Back")
    reader.choose("Show", "Every word")
    assert len(reader.column("Word")) > 100
    reader.press("More")
    reader.fill("Test only the commonest", "20")
    reader.key("Esc")
    assert 20 <= len(reader.column("Word")) < 25

    reader.press("Chosen words by group")
    reader.choose("Field", "area")
    reader.fill("Words", "bus, rent, children")
    reader.see("Compare")
    assert "4.65 times as often in Villages (95% interval 1.73 to 15.20)" in reader.text
    town, villages = (float(rate.replace(",", "")) for rate in reader.column("children"))
    assert 0.95 < town / villages < 1.05
    reader.picture("guide-groups-words")
    reader.menu("Export", "Copy methods paragraph")
    assert "199 documents" in reader.clipboard


def time(reader):
    reader.open_sample("Library reports")
    reader.press("Words over time", "Chosen words")
    reader.choose("Field", "year")
    reader.fill("Words", "cards, videos, online, books")
    reader.choose("Bins", "Of 5")
    reader.see("Per million", "Compare")
    periods = reader.column("year")
    cards, videos, online, books = (
        [float(rate.replace(",", "")) for rate in reader.column(word)]
        for word in ("cards", "videos", "online", "books")
    )
    assert cards[0] == max(cards)
    assert not any(cards[periods.index("1990–1994") :])
    peak = videos.index(max(videos))
    assert periods[peak] == "1985–1989"
    assert not any(online[: periods.index("2000–2004")])
    assert online[-1] == max(online)
    assert all(books)
    reader.picture("guide-time-words")

    reader.click_cell(peak, "videos")
    assert len(reader.column("Match")) == 7
    reader.press("Back", "Rising and falling")
    ratios = {word: float(ratio) for word, ratio in reader.rows("Word", "Log ratio").items()}
    assert [*ratios][:3] == ["volunteers", "online", "community"]
    assert max(ratios[word] for word in ("committee", "cards", "readers")) < 0 < ratios["people"]
    assert not {"videos", "books"} & {*ratios}
    assert reader.rows("Word", "Earlier", "Later")["volunteers"][0] == "0.0"
    reader.picture("guide-time-changes")
    reader.menu("Export", "Chart")
    reader.press("PDF", "Export")
    assert reader.name_file("changes.pdf").read_bytes().startswith(b"%PDF")
    reader.entry("Corpus", "Fields from file names")


def play(reader):
    reader.open_sample("The Last Ferry")
    reader.see("10 scenes", "Overview", "What stands out, by speaker")
    reader.entry("Corpus", "Rename or merge values")
    reader.press("Compare groups", "Keywords")
    reader.choose("Keywords of", "MARTA")
    assert reader.column("Word") == ["river", "tide", "boat"]
    assert "these texts only" in reader.text
    reader.choose("Keywords of", "DORCAS")
    assert reader.column("Word")[0] == "dear"

    reader.click_cell(0, "DORCAS")
    assert {*reader.column("speech.speaker")} == {"DORCAS"}
    reader.click_cell(0, "Match")
    assert "DORCAS: " in reader.find("Document text").toPlainText()
    reader.picture("guide-play-lines")
    reader.key("Ctrl+Shift+W")
    reader.press("Back")
    reader.see("10 scenes")

    reader.press("Nearby words", "Network")
    reader.choose("Nodes", "speech.speaker")
    reader.press("Nodes")
    cast = reader.rows("Node", "Count", "Edges", "Community")
    assert (len(cast), cast["MARTA"][0]) == (7, "22")
    assert [name for name in cast if cast[name][1] == "6"] == ["PIP"]
    assert {name for name in cast if cast[name][2] == "2"} == {"MAYOR", "QUILL", "DORCAS"}
    reader.picture("guide-play-network")
    reader.press("Edges")
    pairs = zip(*map(reader.column, ("From", "To", "Together")), strict=True)
    assert ("MAYOR", "QUILL", "4") in pairs


def interviews(reader):
    reader.open_sample("Career interviews")
    reader.press("Filter")
    reader.choose("Filter by", "speech.speaker")
    reader.tick("Interviewer")
    reader.press("Leave out")
    assert "1,733 words" in reader.text

    reader.fill("Search", "money")
    assert len(reader.column("Match")) == 10
    reader.press("Count the hits")
    reader.choose("By", "speech.speaker")
    hits = reader.rows("speech.speaker", "Hits")
    assert reader.column("Per million")
    assert hits == {"P1": "4", "P2": "2", "P3": "1", "P4": "3", "": "0"}

    reader.press("Concordance")
    reader.click_cell(reader.column("Document").index("P1.txt"), "Match")
    pane = reader.select("We had enough money for fourteen months")
    reader.menu("Code", "New code", near=pane)
    reader.answer("Money worries")
    reader.select("I earn about half what I did")
    reader.key("1")
    reader.picture("guide-interviews-reader")
    reader.key("Ctrl+Shift+W")

    reader.press("Coding", "Passages")
    assert reader.column("Passage") == [
        "We had enough money for fourteen months",
        "I earn about half what I did",
    ]
    reader.menu("Export", "Table")
    assert "fourteen months" in reader.name_file("passages.csv").read_text("utf-8")
    reader.entry("Corpus", "Rename or merge values")
    reader.entry("File", "Share")


def _code_twenty(reader, keys):
    reader.press("One by one")
    reader.fill("Sample", "20")
    reader.driver.click(reader.find("The text to code").viewport())
    reader.key(*keys)
    assert f"{len(keys)} done, {20 - len(keys)} to go" in reader.text
    return reader.text.partition("mark: ")[2][:6]


def coding(reader):
    reader.open_sample("Town survey")
    reader.press("Coding", "Codebook")
    reader.menu("Coder", "Change my name")
    reader.answer("First coder")
    for name in ("Cost", "Supply", "Upkeep"):
        reader.press("New code")
        reader.see("Definition")
        reader.fill("Name", name, enter=False)
        reader.press("Save")
    reader.menu("File", "Share")
    reader.press("Save")
    reader.name_file("survey.zip")
    mark = _code_twenty(reader, FIRST_CODER[:12])
    reader.see("Several codes to a text")
    reader.picture("guide-coding-keys")
    reader.key(*FIRST_CODER[12:])

    reader.menu("File", "Open files")
    reader.name_file("survey.zip")
    reader.press("Coding", "One by one")
    reader.menu("Who is coding?", "Give my name")
    reader.fill("Name", "Second coder", enter=False)
    reader.press("Code as this person")
    assert _code_twenty(reader, SECOND_CODER) == mark != ""
    reader.menu("Coding as Second coder", "Save my codes for another coder")
    reader.name_file("second.codes")
    reader.dismiss()

    reader.menu("File", "Close corpus")
    reader.open_sample("Town survey")
    reader.press("Coding")
    reader.menu("Coding as First coder", "Merge codes or a codebook")
    reader.name_file("second.codes")
    reader.dismiss()
    reader.press("Agreement")
    assert "agree on 85.0% of 20 texts. Cohen's kappa is 0.74 (95% interval 0.37 to" in reader.text
    assert reader.column("Code", beside="Kappa") == ["Cost", "Supply", "Upkeep"]
    assert reader.column("First coder") == ["Supply", "Cost", "Supply"]
    reader.see("Disagreements")
    reader.picture("guide-coding-agreement")
    reader.click_cell(0, "Text")
    reader.menu("Settle", "Second coder: Upkeep")
    assert reader.column("Settled") == ["Upkeep", "", ""]
    assert "kappa is 0.74" in reader.text
    assert reader.column("Alpha")


def authorship(reader):
    reader.open_sample("Three writers")
    reader.press("Authorship", "Who wrote it?")
    reader.choose("Authors", "author")
    assert "12 of 12 documents got their own author" in reader.text
    assert "under 1,000 words" in reader.text
    texts = reader.rows("Document", "Nearest", "Margin")
    assert next(iter(texts)) == "Unsigned"
    nearest, margin = texts.pop("Unsigned")
    own = [float(margin) for author, margin in texts.values() if author == "Writer B"]
    assert nearest == "Writer B"
    assert min(own) < float(margin) < max(own)
    assert round(float(margin), 2) == 0.27
    assert reader.column("Runner-up")[0] != nearest
    assert reader.column("Delta")
    reader.picture("guide-authorship-nearest")
    reader.see("Sample size")
    reader.fill("Commonest", "100")
    assert reader.column("Nearest")[0] == "Writer B"

    reader.press("Tree of styles")
    leaves = reader.page.shown[1]["leaves"].rows()
    branches = {(leaf["author"] or "Writer B", leaf["cluster"]) for leaf in leaves}
    assert len(branches) == len({cluster for _, cluster in branches}) == 3
    reader.picture("guide-authorship-tree")
    reader.press("Favourite words")
    favoured = reader.rows("Word", "Favoured by")
    assert [favoured[word] for word in ("i", "my", "n't", "which")] == [
        *["Writer B"] * 3,
        "Writer A",
    ]

    reader.press("Who wrote it?")
    known, author = (reader.column(heading)[1] for heading in ("Document", "author"))
    reader.click_cell(1, "Nearest")
    reader.press("Treat as unknown")
    assert reader.rows("Document", "Nearest", "Right")[known] in [(author, ""), (author, None)]


def clusterings(reader):
    _open_the_survey_in_clusters(reader)
    for algorithm in ("K-means", "Agglomerative"):
        reader.choose("Algorithm", algorithm)
        reader.press("Run")
    runs = "K-means, k = 6", "Ward, k = 6"
    reader.press("Compare clusterings")
    reader.see("Flow", "Choose")
    assert reader.driver.page.chart.chart.titles == [*runs]
    reader.picture("guide-clusterings-flow")

    reader.press("Overlap")
    reader.see("22 of 199 moved")
    moves = zip(*map(reader.column, runs), strict=True)
    moved = Counter((first.split(",")[0], second.split(",")[0]) for first, second in moves)
    assert moved["broadband", "bus"] == 16
    assert not any("park" in pair for pair in moved)
    reader.picture("guide-clusterings-overlap")
    reader.click_cell(0, "Document")
    assert reader.column("Opening")[0] in reader.find("Document text").toPlainText()
    reader.key("Ctrl+Shift+W")

    reader.press("Stability")
    clusters = zip(*map(reader.column, ("Stability", "Clustering", "Name")), strict=True)
    assert min(each for each in clusters if each[1] == runs[0])[2].startswith("broadband")

    reader.press("Agreement", "Choose")
    reader.tick_only(*runs, "written_about")
    pairs = zip(*map(reader.column, ("A", "B", "ARI")), strict=True)
    against = {a: round(float(ari), 2) for a, b, ari in pairs if b == "written_about"}
    assert against == dict(zip(runs, (0.89, 0.72), strict=True))
    reader.see("Alternatives")


WALKS = {
    f"guide-{walk.__name__}": walk
    for walk in (survey, groups, time, play, interviews, coding, authorship, clusterings)
}


def follow(guide, driver, folder, album=None):
    """From the start screen. It fails if the guide has a name or picture that the walk has not."""
    WALKS[guide](reader := Reader(driver, folder, album))
    unmet = names_in_bold(guide) - reader.met
    assert not unmet, f"{guide} names {sorted(unmet)}, which its walk did not meet"
    assert pictures_in(guide) == reader.pictures, guide

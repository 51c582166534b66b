"""Invented sources that have parts: a play, a novel and interviews."""

from random import Random

VOICES = {
    "Miller": "flour wheel grain sack millstone barley",
    "Pilot": "tide harbour anchor compass channel buoy",
    "Widow": "candle letter garden ribbon window shawl",
}
THEMES = {"The Sea": VOICES["Pilot"], "The Mill": VOICES["Miller"]}
NUMERALS = ["I", "II", "III", "IV", "V", "VI"]


def sentence(random, words):
    first, second, third = random.sample(words.split(), 3)
    return f"The {first} and the {second} are by the {third}."


def write_play(folder):
    """Two acts of three scenes, in each of which all three speak twice, in two sentences."""
    random, acts = Random(1), []
    for act in (1, 2):
        scenes = ""
        for scene in (1, 2, 3):
            speeches = "".join(
                f'<sp who="#{name.lower()}"><speaker>{name.upper()}.</speaker>'
                f"<stage>Turning away.</stage><p>{sentence(random, words)} "
                f"{sentence(random, words)}</p></sp>\n"
                for name, words in [*VOICES.items()] * 2
            )
            scenes += f'<div type="scene" n="{scene}"><head>Scene {scene}</head>{speeches}</div>'
        acts.append(f'<div type="act" n="{act}"><head>Act {act}</head>{scenes}</div>')
    cast = "".join(
        f'<person xml:id="{name.lower()}"><persName>{name}</persName></person>' for name in VOICES
    )
    (path := folder / "play.xml").write_text(
        '<TEI xmlns="http://www.tei-c.org/ns/1.0" xml:lang="en"><teiHeader><profileDesc>'
        f"<particDesc><listPerson>{cast}</listPerson></particDesc></profileDesc></teiHeader>"
        f"<text><body>{''.join(acts)}</body></text></TEI>",
        "utf-8",
    )
    return path


def write_novel(folder, name="novel.txt"):
    """Six chapters, at sea and at the mill by turns. Each paragraph has a quotation."""
    random, text = Random(name), "THE CROSSING\n\n\n"
    for numeral, (title, words) in zip(NUMERALS, [*THEMES.items()] * 3, strict=True):
        text += f"CHAPTER {numeral}. {title}\n\n"
        for _ in range(12):
            told = " ".join(sentence(random, words) for _ in range(3))
            text += f"{told} “Look at the {random.choice(words.split())},” she said.\n\n"
    (path := folder / name).write_text(text, "utf-8")
    return path


def write_interviews(folder, guests=(*VOICES, "Miller")):
    """In each, the interviewer asks four questions of five words, and the answers have nine."""
    (folder := folder / "interviews").mkdir()
    random = Random(3)
    for number, guest in enumerate(guests, 1):
        turns = (
            f"Interviewer: Could you describe your day?\n\n"
            f"{guest}: {sentence(random, VOICES[guest])}"
            for _ in range(4)
        )
        (folder / f"interview{number}.txt").write_text("\n\n".join(turns) + "\n", "utf-8")
    return folder

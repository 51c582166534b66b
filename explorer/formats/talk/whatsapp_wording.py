"""What WhatsApp itself writes in a chat, by its shape where possible and else by language."""

import re

_FILE = r"[^\n]{1,200}\.[A-Za-z][A-Za-z\d]{1,4}"
FILE = re.compile(_FILE)
# Two to five words in angle brackets, such as <Media omitted>, or a few in a script without spaces
_ANGLED = r"<(?:[^\W\d_][^\s<>=]{0,30}(?: [^\s<>=]{1,80}){1,5}|[\u0e00-\u0e7f\u3040-\u9fff]{3,30})>"
MEDIA = re.compile(rf": {_ANGLED}$", re.MULTILINE)
_ATTACHED = (
    r"file attached|Datei angehängt|fichier joint|archivo adjunto|arquivo anexado|ficheiro anexado|"
    r"file allegato|bestand bijgevoegd|файл добавлен"
)
INSERTED = re.compile(
    rf"{_ANGLED}\Z|\A\u200e?{_FILE} \((?:{_ATTACHED})\)"
    r"|\A\u200e?[A-Z]{3}-\d{8}-WA\d+\.\w* \([^()\n]{1,40}\)"
    r"|\A[^\s:]{1,20} ?: https://maps\.google\.com/\?q=\S+"
    r"|\APOLL:$|^OPTION:|(?<=\S )\(\d+ votes?\)$",
    re.MULTILINE,
)
_PLACEHOLDERS = re.compile(
    r"null|(?:image|video|audio|sticker|GIF|document|Contact card|video note) omitted"
    r"|(?:Bild|Video|Audio|Sticker|GIF|Dokument) weggelassen"
    r"|(?:imagen|video|audio|sticker|GIF|documento) omitid[oa]"
    r"|Missed (?:group )?(?:voice|video) call|live location shared|Live-Standort wird geteilt"
    r"|Waiting for this message"
    r"|Verpasster (?:Sprach|Video)anruf|Appel (?:vocal|vidéo) manqué|(?:Videol|L)lamada perdida"
    r"|(?:Chamada|Ligação) de (?:voz|vídeo) perdida"
    r"|This message was deleted|You deleted this message"
    r"|Diese Nachricht wurde gelöscht|Du hast diese Nachricht gelöscht"
    r"|Ce message a été supprimé|Vous avez supprimé ce message"
    r"|Se eliminó este mensaje|Este mensaje fue eliminado|Eliminaste este mensaje"
    r"|Mensagem apagada|Es[st]a mensagem foi apagada|(?:Você a|A)pagou es[st]a mensagem"
    r"|Questo messaggio è stato eliminato|Hai eliminato questo messaggio"
    r"|Dit bericht is verwijderd|(?:U|Je) hebt dit bericht verwijderd"
    r"|Данное сообщение удалено|Вы удалили данное сообщение"
    r"|Це повідомлення було видалено|Ви видалили це повідомлення"
    r"|Tato zpráva byla smazána|Tuto zprávu jste smazal/a|Ta wiadomość została usunięta"
    r"|Bu mesaj silindi|Bu mesajı sildiniz"
    r"|Pesan ini (?:telah )?dihapus|Anda (?:telah )?menghapus pesan ini"
    r"|تم حذف هذه الرسالة|הודעה זו נמחקה",
    re.IGNORECASE,
)
ENCRYPTION = re.compile(
    r"\u200e?Messages (?:and calls|to this \w+(?: and calls)?) are .{0,20}end-to-end"
)
_AFTERNOON = re.compile(
    r"\b(?:pm|nachm|nachmittags|abends|mittags|tarde|ip|em|ös|du|odp|μμ|ch|ptg|sore|siang|"
    r"afternoon|evening|م|अपराह्न)\b|下午|晚上|傍晚|中午|午後|오후|दोपहर|शाम"
)
_MORNING = re.compile(
    r"\b(?:am|vorm|vormittags|morgens|manhã|mañana|madrugada|ap|fm|öö|de|dop|πμ|sa|pg|pagi|"
    r"morning|ص)\b|上午|凌晨|清晨|早上|午前|오전|सुबह"
)
_NIGHT = re.compile(r"\b(?:nachts|noite|noche|night|malam)\b|रात")


def is_placeholder(message: str) -> bool:
    """Whether the whole message stands for one that was deleted, a call or a picture."""
    return len(message) < 50 and bool(_PLACEHOLDERS.fullmatch(message.rstrip(".")))


def hour_of_day(hour: int, words: str) -> int:
    """From 0 to 23, given the words around a time, such as “p. m.”."""
    words = re.sub(r"\.\s?(?=\w\b)", "", words.casefold())
    if hour > 12:
        return hour
    if _NIGHT.search(words):
        return hour % 12 + 12 * (6 <= hour < 12)
    if _AFTERNOON.search(words):
        return hour % 12 + 12
    return hour % 12 if _MORNING.search(words) else hour

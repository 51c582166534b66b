"""Tweets from either version of the API or from an account's archive, with their full text."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from email.utils import parsedate_to_datetime
from typing import Any

from explorer.corpus.options import ReadOptions
from explorer.errors import counted
from explorer.formats.contents import Contents
from explorer.formats.records import from_records

Tweet = dict[str, Any]
_SAMPLE = 50
# Other collections have an id, a text and an author too, but none of these.
_MARKS = {"id_str", "edit_history_tweet_ids", "referenced_tweets", "public_metrics", "note_tweet"}
_MARKS |= {"extended_tweet", "retweeted_status", "reply_settings", "noteTweetId", "__twarc"}
_WRAPPERS = ("data", "statuses", "results", "tweet", "noteTweet")
_TEXTS = ("note_tweet.text", "note_post.text", "extended_tweet.full_text", "full_text", "text")
_TYPES = {"retweeted": "retweet", "quoted": "quote", "replied_to": "reply"}


def _at(value: Any, path: str) -> Any:
    for key in path.split("."):
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _objects(value: Any) -> list[Tweet]:
    return [
        each for each in (value if isinstance(value, list) else [value]) if isinstance(each, dict)
    ]


def _own_text(tweet: Tweet) -> str | None:
    texts = (_at(tweet, path) for path in (*_TEXTS, "core.text"))
    return next((text for text in texts if isinstance(text, str)), None)


def _inside(value: Any) -> list[Tweet]:
    """The value itself if it is a tweet, or those of a page of results."""
    if not isinstance(value, dict):
        return []
    if _own_text(value) is not None or "id_str" in value:
        return [value]
    found = next((value[key] for key in _WRAPPERS if key in value), None)
    return [each for each in _objects(found) if _own_text(each) is not None]


def are_tweets(values: list[Any]) -> bool:
    """Whether any of a file's first JSON values is a tweet or a page of them."""
    return any(
        _own_text(tweet) is not None
        and (_MARKS & tweet.keys() or _at(value, "meta.result_count") or "__twarc" in value)
        for value in values[:_SAMPLE]
        for tweet in _inside(value)[:1]
    )


def _day(tweet: Tweet) -> str | None:
    """The first version of the API writes times as Wed Oct 10 20:19:24 +0000 2018."""
    written = str(tweet.get("created_at") or tweet.get("createdAt"))
    with suppress(ValueError):
        if written[:4].isdigit():
            return datetime.fromisoformat(written).date().isoformat()
        _, month, day, time, zone, year = written.split()
        return parsedate_to_datetime(f"{day} {month} {year} {time} {zone}").date().isoformat()
    return None


class _Page:
    """One response, whose `includes` hold the authors and the tweets that its own refer to."""

    def __init__(self, value: Any) -> None:
        self._users, self._tweets = (
            {str(each.get("id")): each for each in _objects(_at(value, f"includes.{kind}"))}
            for kind in ("users", "tweets")
        )

    def _author(self, tweet: Tweet) -> Any:
        return tweet.get("author") or self._users.get(str(tweet.get("author_id")))

    def _username(self, tweet: Tweet) -> Any:
        return _at(tweet, "user.screen_name") or _at(self._author(tweet), "username")

    def _referred(self, tweet: Tweet) -> dict[str, Tweet]:
        """By the way in which the tweet refers to them."""
        found = {
            _TYPES.get(str(each.get("type")), ""): each | self._tweets.get(str(each.get("id")), {})
            for each in _objects(tweet.get("referenced_tweets"))
        }
        if tweet.get("in_reply_to_status_id_str") or tweet.get("in_reply_to_status_id"):
            found["reply"] = {}
        for kind, key in (("quote", "quoted_status"), ("retweet", "retweeted_status")):
            if isinstance(tweet.get(key), dict):
                found[kind] = tweet[key]
        return found

    def record(self, tweet: Tweet) -> Tweet:
        """The tweet's own keys, after its full text and the fields that are most used."""
        text, referred = _own_text(tweet) or "", self._referred(tweet)
        mention = text.partition(": ")[0] if text.startswith("RT @") else ""
        if whole := _own_text(referred.get("retweet", {})):  # a retweet's own text is cut short
            text = f"{mention}: {whole}" if mention else whole
        kinds = (kind for kind in _TYPES.values() if kind in referred)
        first = {
            "id": None,
            "text": None,
            "username": self._username(tweet),
            "date": _day(tweet),
            "tweet_type": "retweet" if mention else next(kinds, "tweet"),
        }
        record = first | tweet | {"text": text}
        # As a number, an id loses its last digits in most programs.
        if not isinstance(record["id"], str):
            record["id"] = tweet.get("id_str") or tweet.get("noteTweetId") or record["id"]
        return record | ({"author": author} if (author := self._author(tweet)) else {})


def _is_cut(record: Tweet) -> bool:
    if record["tweet_type"] == "retweet":
        return record["text"].endswith("…") and len(record["text"]) in range(135, 153)
    return record.get("truncated") is True and not record.get("extended_tweet")


def from_tweets(values: list[Any], options: ReadOptions) -> Contents:
    """A document per tweet. Those that a page only refers to are not documents."""
    others = cut = 0

    def records() -> Iterator[Tweet]:
        nonlocal others, cut
        for value in values:
            page, tweets = _Page(value), _inside(value)
            others += not tweets
            for record in map(page.record, tweets):
                cut += _is_cut(record)
                if "full_text" not in options.text_column:
                    record.pop("full_text", None)
                yield record

    contents = from_records(records(), options)
    contents.markup = "entities"
    contents.notes.insert(0, "Read as tweets, each with the fullest text that the file has.")
    if cut:
        contents.notes.append(f"The file has only the start of {counted(cut, 'tweet')}.")
    if others:
        contents.notes.append(
            f"Passed over {counted(others, 'record')} with no tweet, such as an empty page or a "
            "notice of a deletion."
        )
    return contents

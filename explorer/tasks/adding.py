"""Adding documents to a corpus, and taking an addition back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from explorer.algorithms.arrays import is_in
from explorer.algorithms.strings import among
from explorer.analyses.base import Context
from explorer.corpus import folder as store
from explorer.corpus.appending import Appender
from explorer.corpus.builder import IndexBuilder
from explorer.corpus.documents import Metadata
from explorer.corpus.index import Index
from explorer.corpus.manifest import Manifest, Reading, read_manifest
from explorer.corpus.options import AdditionOptions
from explorer.errors import ExplorerError
from explorer.files import unique_name
from explorer.formats.merging import merged
from explorer.monitor import Monitor
from explorer.project.folders import require_changeable
from explorer.project.publishing import Built, publish
from explorer.project.sharing.receiving import is_shared
from explorer.project.snapshots import CorpusRef
from explorer.project.teaching import resolve_source
from explorer.tasks import deliveries
from explorer.tasks.deliveries import Plan, plan_additions, plan_files, stored_plan
from explorer.tasks.importing import Importer, next_sequence, resolved, staged_import
from explorer.tasks.opening import CorpusInfo, Opening, describe


def _stored_plans(
    ref: CorpusRef, manifest: Manifest, monitor: Monitor
) -> tuple[Reading, list[Plan]]:
    options = ref.open().options
    reading = next(
        (each for each in manifest.readings if each.index == ref.index), manifest.current
    )
    return reading, [
        stored_plan(reading, 0),
        *plan_additions(manifest, options, monitor, follows=False),
    ]


def _refuse_repeats(index: Index, reading: Reading, plan: Plan) -> None:
    files = index.metadata.origins.files
    for number, delivery in enumerate(reading.deliveries):
        rows = index.metadata.rows_of(number)
        for source in map(Path, delivery.sources):
            inside = [p for f in plan.files or () if (p := Path(f.path)).is_relative_to(source)]
            names = [
                path.relative_to(source).as_posix() if path != source else path.name
                for path in inside
            ]
            if names and among(files[rows.start : rows.stop], names).any():
                raise ExplorerError(
                    f"{source} is in this corpus already, with some of these files."
                )


def _with_repeats_noted(added: Metadata, base: Index) -> Metadata:
    if count := int(is_in(added.origins.text_hashes, base.text_hashes).sum()):
        note = (
            f"Of the added documents, {count:,} have a text that the corpus had already. "
            "The import report can exclude duplicates."
        )
        segments = tuple(replace(each, notes=(*each.notes, note)) for each in added.segments)
        return replace(added, segments=segments)
    return added


def _append(
    ref: CorpusRef, manifest: Manifest, reading: Reading, plan: Plan, monitor: Monitor
) -> CorpusRef:
    """Only the new documents are read and tokenised."""
    base = ref.open()
    options = base.options.but(language=base.language)
    with staged_import(ref.folder, [plan], options) as (staged, checkpoints):
        with IndexBuilder(staged, options, monitor, checkpoints) as builder:
            added, keys = deliveries.read(
                plan, base.options, builder, monitor, ref.folder, is_addition=True
            )
            if not len(keys):
                raise ExplorerError(f"There are no documents in {plan.delivery.sources[0]}.")
            builder.finish(added)
        metadata = merged([base.metadata, _with_repeats_noted(added, base)], base.options)
        new = Reading(
            f"index-{unique_name()}",
            reading.options,
            (*reading.deliveries, plan.delivery),
            next_sequence(manifest),
        )
        bounds = np.append(base.text_bounds, builder.text_bounds[1:] + len(base.text))

        def put(path: Path) -> None:
            path.mkdir()
            with Appender(base, Index(staged), path, monitor) as appender:
                appender.write(metadata)

        def revised(now: Manifest) -> Manifest:
            if reading not in now.readings:
                raise ExplorerError(f"{ref.folder.name} was imported again meanwhile. Try again.")
            return now.including(new, as_current=False)

        built = Built(new, metadata, bounds, np.append(base.keys, keys))
        return CorpusRef(ref.folder, publish(ref.folder, built, put, revised, manifest, monitor))


def add(
    ref: CorpusRef, sources: Sequence[Path], given: Mapping[str, Any], monitor: Monitor
) -> CorpusRef:
    """Sources that were added before are read again in their place, and their work follows."""
    require_changeable(ref.folder)
    sources, checked = resolved(list(map(resolve_source, sources))), AdditionOptions.of(given)
    # One that is given its default still overrules the corpus's.
    given = {n: checked.parameters()[n].kind.plain(getattr(checked, n)) for n in given}
    if whole := [source for source in sources if store.is_corpus(source) or is_shared(source)]:
        raise ExplorerError(f"{whole[0]} is a corpus. Export its documents, and add those.")
    manifest, options = read_manifest(ref.folder), ref.open().options
    reading, plans = _stored_plans(ref, manifest, monitor)
    names = tuple(map(str, sources))
    places = [n for n, each in enumerate(plans) if each.delivery.sources == names]
    if places and places[0]:
        given = plans[places[0]].delivery.given | given
    plan = plan_files(manifest, sources, options, monitor, None if places == [0] else given)
    if places:
        plans[places[0]] = plan
        return Importer(monitor).index(ref.folder, manifest, options, plans, manifest)
    _refuse_repeats(ref.open(), reading, plan)
    plan = replace(plan, stored=None)
    if reading.deliveries[1:] == manifest.additions:
        return _append(ref, manifest, reading, plan, monitor)
    return Importer(monitor).index(ref.folder, manifest, options, [*plans, plan], manifest)


def withdraw(ref: CorpusRef, sources: Sequence[Path], monitor: Monitor) -> CorpusRef:
    """The work on the addition's documents is kept, and returns if they are added again."""
    require_changeable(ref.folder)
    manifest, names = read_manifest(ref.folder), tuple(map(str, resolved(sources)))
    first, *additions = _stored_plans(ref, manifest, monitor)[1]
    if len(kept := [plan for plan in additions if plan.delivery.sources != names]) == len(
        additions
    ):
        raise ExplorerError(f"{names[0]} was not added to this corpus.")
    options = ref.open().options
    return Importer(monitor).index(
        ref.folder, manifest, options, [first, *kept], manifest, is_new=True
    )


@dataclass(frozen=True)
class ChangeDocuments(Opening):
    """Add sources or, if it `withdraws`, take them back."""

    ref: CorpusRef
    sources: tuple[Path, ...]
    given: dict[str, Any] = field(default_factory=dict)
    withdraws: bool = False

    def run(self, context: Context) -> CorpusInfo:
        change = withdraw if self.withdraws else partial(add, given=self.given)
        ref = change(before := self.ref.per(""), self.sources, monitor=context)
        return replace(describe(ref), is_new=ref != before)

    def clean_up(self) -> None:
        store.sweep_staging(self.ref.folder)

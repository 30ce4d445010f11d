"""Many Mondays with nobody watching, on which things go wrong at random. Only `schedule --once` is called.

WEEKS and SEEDS in the environment make it longer.
"""

import json
import os
import random
import re
from collections import Counter

import pytest

from tests.runs.sites import (
    DELIVER,
    LEAD,
    MONDAYS,
    NORTH,
    OWNER,
    SOUTH,
    cli,
    in_kpa,
    killed_at,
    monday,
    rows,
    write_config,
    write_groups,
    write_rows,
)

WEEKS, SEEDS = int(os.environ.get("WEEKS", 20)), int(os.environ.get("SEEDS", 1))
ADDRESSES = {"north": NORTH, "south": SOUTH}
LOOKS_IN_HOURS = (0, 1, 26, 50)
LAYOUTS = {
    "files": {"path": "data/*.csv"},
    "dated": {"path": "data/{site}_*.csv"},
    "split": {"path": "all.csv", "split_by": "site"},
}
HELD = "{site}: the report is held"
# What each kind of export makes of the week's good rows, the site's past exports and the other site's rows; and what
# the owner must then read.
EXPORTS = {
    "late": (lambda good, past, other: past[-1], "{site} has not changed since"),
    "absent": (lambda good, past, other: None, "{site} is no longer in the data"),
    "two more": (lambda good, past, other: good[: len(past[-1]) + 2], "{site}: the report waits"),
    "cut": (lambda good, past, other: good[:15], HELD),
    "twice": (lambda good, past, other: good * 2, HELD),
    "kPa": (lambda good, past, other: in_kpa(good), HELD),
    "holes": (lambda good, past, other: [(age, "" if n % 2 else sbp) for n, (age, sbp) in enumerate(good)], HELD),
    "restored": (lambda good, past, other: past[-2], HELD),
    "shrunk": (lambda good, past, other: good[: len(past[-1]) * 7 // 8], HELD),
    "the other's": (lambda good, past, other: other, HELD),
    "text": (lambda good, past, other: [*good, (21, "Jane Roe")], "{site}: .* 'sbp'"),
}
LASTING = ("late", "absent", "two more")
TROUBLES = {
    "outage": "Mail was not sent",
    "long outage": "Mail was not sent",
    "busy": "not sent to lead.*451",
    "unknown address": "not sent to lead.*550",
    "typo": "modle",
    "kill": "cut short",
}
# These come in the same message as the problem that they follow from.
CONSEQUENCES = "no report is for|not sent to (north|south).*451"


def outline(its_rows):
    return len(its_rows), round(sum(sbp for _, sbp in its_rows), 1)


def attached(message):
    described = (json.loads(part.get_content())["descriptives"][0] for part in message.iter_attachments())
    return [(each["n"], round(each["n"] * each["numeric"]["sbp"]["mean"], 1)) for each in described]


class Exports:
    """The sites' growing registers, as one layout of files shows them."""

    def __init__(self, folder, layout, seed):
        self._folder, self._layout, self._shown = folder, layout, {}
        self.registers = {site: rows(f"{seed}{site}", 100 + 12 * WEEKS) for site in ADDRESSES}
        self.past = {site: [] for site in ADDRESSES}
        self.due = Counter()

    def good(self, site, week):
        self.show(site, week, its_rows := self.registers[site][: 100 + 12 * week])
        self.past[site].append(its_rows)
        self.due.update((address, outline(its_rows)) for address in (ADDRESSES[site], LEAD))

    def show(self, site, week, its_rows):
        self._shown[site] = its_rows
        if self._layout == "split":
            write_groups(self._folder / "all.csv", {name: its for name, its in self._shown.items() if its})
        elif its_rows is None:
            for path in self._folder.glob(f"data/{site}*"):
                path.unlink()
        else:
            day = f"_{monday(week):%Y-%m-%d}" if self._layout == "dated" else ""
            write_rows(self._folder / f"data/{site}{day}.csv", its_rows)


def in_turn(chance, choices):
    """Each comes up before any comes again, so that a short run meets them all."""
    while True:
        yield from chance.sample(choices, len(choices))


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("seed", range(SEEDS))
def test_good_weeks_arrive_once_bad_ones_never_and_the_owner_hears_once(tmp_path, inline, post, clock, seed, layout):
    chance, exports = random.Random(f"{seed}{layout}"), Exports(tmp_path, layout, seed)
    kinds, troubles = in_turn(chance, [*EXPORTS]), in_turn(chance, [*TROUBLES, None, None, None])
    config = write_config(tmp_path, data=LAYOUTS[layout], deliver=DELIVER, schedule=MONDAYS)
    valid, expected, standing, trouble, read = config.read_text(), Counter(), None, None, 0
    post.open()

    for week in range(WEEKS):
        calm = week < 4 or week == WEEKS - 1 or trouble == "long outage"
        trouble = None if calm else next(troubles)
        if standing and standing[1] in LASTING and chance.random() < 0.5 and not calm:
            site, kind = standing
        else:
            site = chance.choice([name for name in ADDRESSES if not standing or name != standing[0]])
            kind = None if calm else next(kinds)
        (other,) = ADDRESSES.keys() - {site}
        exports.good(other, week)
        if kind is None:
            exports.good(site, week)
        elif (site, kind) != standing:
            spoil, words = EXPORTS[kind]
            good = exports.registers[site][: 100 + 12 * week]
            exports.show(site, week, spoil(good, exports.past[site], exports.past[other][-1]))
            expected[words.format(site=site)] += 1
        standing = (site, kind) if kind and chance.random() < 0.4 else None

        for hours in LOOKS_IN_HOURS:
            clock.move_to(monday(week, hours=hours))
            if kind and not standing and hours == LOOKS_IN_HOURS[-1]:
                exports.good(site, week)
            down = trouble == "long outage" or (trouble == "outage" and hours < 26)
            if down or not post._controller:
                post.close() if down else post.open()
            post.busy = trouble == "busy" and hours == 0
            post.unknown = {LEAD} if trouble == "unknown address" and hours < 26 else set()
            config.write_text(valid.replace("model", "modle") if trouble == "typo" and hours == 0 else valid)
            if hours == 0 and trouble == "kill":
                killed_at(chance.randrange(70), lambda: cli("schedule", config, "--once"))
                expected[TROUBLES[trouble]] += not (tmp_path / "outputs/run.json").exists()
                continue
            if hours == 0 and trouble:
                expected[TROUBLES[trouble]] += 1
            cli("schedule", config, "--once")

        if trouble != "long outage":
            told = post.told(OWNER)
            lines = [line for text in told[read:] for line in text.splitlines() if line.startswith("- ")]
            lines = [line for line in lines if not re.search(CONSEQUENCES, line)]
            heard = Counter(next((words for words in expected if re.search(words, line)), line) for line in lines)
            if trouble == "kill":
                # A kill just after a message has gone cannot be told from one just before.
                heard = Counter(words for words in heard if "never confirmed" not in words)
            assert heard == +expected, (week, site, kind, trouble)
            expected, read = Counter(), len(told)

    delivered = Counter(
        (address, report) for to, message in post.received for report in attached(message) for address in to
    )
    assert delivered == exports.due
    assert set(delivered.values()) == {1}
    assert all(to == [OWNER] or attached(message) for to, message in post.received)
    assert "Roe" not in "".join(post.told(OWNER))

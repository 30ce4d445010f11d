"""A year of Mondays with nobody watching. Only `schedule --once` is called, as cron would call it."""

import hashlib
import json
import os
import random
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
    killed_at,
    monday,
    rows,
    write_config,
    write_rows,
)

ADDRESSES = {"north": NORTH, "south": SOUTH}
LOOKS_IN_HOURS = (0, 1, 26, 50)
# What each kind of export does to the rows, and what the owner must then read.
EXPORTS = {
    "late": (None, "{site} has not changed since"),
    "absent": (None, "{site} is no longer in the data"),
    "cut": (lambda good, past: good[:15], "{site}: the report is held"),
    "twice": (lambda good, past: good * 2, "{site}: the report is held"),
    "kPa": (lambda good, past: [(age, sbp / 7.5) for age, sbp in good], "{site}: the report is held"),
    "holes": (lambda good, past: [(age, "") for age, _ in good[:40]] + good[40:], "{site}: the report is held"),
    "restored": (lambda good, past: past[0], "{site}: the report is held"),
    "text": (lambda good, past: [*good, (50, "Jane Roe")], "{site}: {site}.csv: column 'sbp'"),
}


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("seed", range(int(os.environ.get("YEARS", 1))))
def test_a_year_of_mondays(tmp_path, inline, post, clock, seed):
    chance, due, faults, past = random.Random(seed), Counter(), Counter(), {site: [] for site in ADDRESSES}
    config = write_config(tmp_path, deliver=DELIVER, schedule=MONDAYS)
    valid, unheard = config.read_text(), []
    post.open()

    def export_good(site, good):
        write_rows(path := tmp_path / f"data/{site}.csv", good)
        past[site].append(good)
        due.update((address, hashlib.sha256(path.read_bytes()).hexdigest()) for address in (ADDRESSES[site], LEAD))

    def expect(fault, words):
        faults[fault] += 1
        unheard.append((len(post.told(OWNER)), words))

    for week in range(52):
        calm = week < 2 or week == 51
        trouble = None if calm else chance.choice([None, None, "outage", "long outage", "busy", "kill", "typo"])
        corrections = {}
        for site, kind in zip(
            chance.sample(list(ADDRESSES), 2), (chance.choice([*EXPORTS, None, None]), None), strict=True
        ):
            good = rows(f"{seed}{site}{week}", 80 + week)
            if calm or kind is None:
                export_good(site, good)
                continue
            spoil, words = EXPORTS[kind]
            expect(kind, words.format(site=site))
            if spoil:
                write_rows(tmp_path / f"data/{site}.csv", spoil(good, past[site]))
            elif kind == "absent":
                (tmp_path / f"data/{site}.csv").unlink()
            if not spoil or chance.random() < 0.7:
                corrections[site] = good
            else:
                corrections[site] = past[site][-1]  # the week is skipped, and the last good file put back

        for hours in LOOKS_IN_HOURS:
            clock.move_to(monday(week, hours=hours))
            if hours == LOOKS_IN_HOURS[-1]:
                for site, good in corrections.items():
                    if good is past[site][-1]:
                        write_rows(tmp_path / f"data/{site}.csv", good)
                    else:
                        export_good(site, good)
            down = trouble == "long outage" or (trouble == "outage" and hours < 26)
            if down or not post._controller:
                post.close() if down else post.open()
            post.busy = trouble == "busy" and hours == 0
            config.write_text(valid.replace("model", "modle") if trouble == "typo" and hours == 0 else valid)
            if hours == 0 and trouble == "kill":
                killed_at(chance.randrange(70), lambda: cli("schedule", config, "--once"))
                if not (tmp_path / "outputs/run.json").exists():
                    expect(trouble, "cut short")
                continue
            if hours == 0 and trouble:
                expect(trouble, {"busy": "451", "typo": "modle"}.get(trouble, "Mail was not sent"))
            cli("schedule", config, "--once")

        if trouble != "long outage":
            told = post.told(OWNER)
            assert [words for since, words in unheard if words not in "".join(told[since:])] == [], week
            unheard.clear()

    delivered = Counter(
        (address, json.loads(part.get_content())["provenance"]["input_sha256"])
        for recipients, message in post.received
        for part in message.iter_attachments()
        for address in recipients
    )
    assert delivered == due
    assert set(due.values()) == {1}
    assert len(faults) >= 11
    assert all(recipients == [OWNER] or list(message.iter_attachments()) for recipients, message in post.received)
    assert "Roe" not in "".join(post.told(OWNER))

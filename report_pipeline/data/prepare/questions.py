"""The questions that bear on some rows, each put in terms of the file and row that it arose in."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from report_pipeline.data.parse.questions import list_questions, raise_questions
from report_pipeline.data.parse.values import Fault
from report_pipeline.data.prepare.working import WorkingTable
from report_pipeline.data.prepare.working_column import File, Positions, Question
from report_pipeline.data.table import Mask

# Each question with the rows in which it matters.
Asked = Sequence[tuple[Question, Mask]]
READING_KEY = re.compile(r"\bdata(: \{|\.)(?!missing|where|join|path)[a-z]")


def questions_for(table: WorkingTable, questions: Iterable[tuple[Question, Mask]], positions: Positions) -> list[str]:
    """Each question comes with the rows in which it matters."""
    faulty: dict[File, dict[tuple[str, int], Fault]] = defaultdict(dict)
    for question, matters in questions:
        rows = positions[question.affected[positions] & matters[positions]]
        rows = rows if question.via is None else question.via[rows]
        for file in table.columns[question.column].files if question.column else table.main:
            if len(own := file.own(rows)):
                # A fault that several derived columns inherit is one question.
                key = (question.column, id(question.fault.explain))
                empty = replace(question.fault, rows=np.zeros(len(file.table.rows), dtype=bool))
                faulty[file].setdefault(key, empty).rows[own] = True
    identifiers = frozenset(filter(table.is_private, table.columns))
    texts = []
    for file, faults in faulty.items():
        by_column = [(column, fault) for (column, _), fault in faults.items()]
        for text in list_questions(file.table, by_column, identifiers):
            text = text if file.partners is None else for_entry(text, "data.join")
            texts.append(f"{file.name}: {text}" if file.name else text)
    return list(dict.fromkeys(texts))


def raise_anywhere(table: WorkingTable, questions: Iterable[Question], matters: Mask | None = None) -> None:
    """Stop for these questions, whichever report their rows are for."""
    asked = ((question, question.affected if matters is None else matters) for question in questions)
    raise_questions(questions_for(table, asked, np.arange(len(table.rows))))


def for_entry(message: str, entry: str) -> str:
    """The readers' remedies name keys of `data`, which for another file stand in that file's own entry."""
    if READING_KEY.search(message):
        return f"{message} For this file, such a key goes beside its path in {entry}."
    return message

"""Test each tag's questions for miscalibration, and decide whether an overall bias is confined to some tags."""

from dataclasses import dataclass

import numpy as np

from tracker.scoring.columns import Bools, IndexGroups
from tracker.scoring.conclusions.bands import Band
from tracker.scoring.conclusions.evidence import Evidence
from tracker.scoring.conclusions.verdict import is_proven, judge_calibration, log_evidence

MIN_TAG_QUESTIONS = 10  # A journal may have thousands of tags that are hardly used.


@dataclass(frozen=True)
class TagFinding:
    """A tag with a proven bias. The fields after `tag` are those of `Finding`."""

    tag: str
    verdict: str
    questions: int
    mended: bool
    band: Band | None


def judge_tags(evidence: Evidence, tags: IndexGroups, test_count: int) -> list[TagFinding]:
    """Return the tags with a proven bias, most used first. `tags` holds ascending indexes into `evidence`."""
    found = []
    for tag, members in sorted(tags.items(), key=lambda item: (-len(item[1]), item[0])):
        if len(members) >= MIN_TAG_QUESTIONS and is_proven(tag_evidence := evidence.where(members), test_count):
            finding = judge_calibration(tag_evidence, test_count)
            found.append(TagFinding(tag, finding.verdict, finding.questions, finding.mended, finding.band))
    return found


def lies_in_tags(evidence: Evidence, judged: Bools, tags: IndexGroups, findings: list[TagFinding]) -> bool:
    """Return whether the biased tags show more bias than all `judged` questions do, and the rest show none."""
    is_inside = np.zeros(len(evidence.sample), bool)
    for finding in findings:
        is_inside[tags[finding.tag]] = True
    is_outside = judged & ~is_inside
    if not findings or not (evidence.is_settled & is_outside).any():
        return False
    is_stronger = log_evidence(evidence.where(is_inside).log_ratios) > log_evidence(evidence.where(judged).log_ratios)
    return is_stronger and not is_proven(evidence.where(is_outside))

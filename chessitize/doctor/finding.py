"""What a check found."""

from dataclasses import dataclass
from enum import StrEnum


class Verdict(StrEnum):
    OK = "ok"
    NOTE = "note"
    FAIL = "FAIL"


@dataclass(frozen=True)
class Finding:
    """Unless all is well, `message` names the fix."""

    part: str
    verdict: Verdict
    message: str

    @classmethod
    def of(cls, part: str, trouble: str | None, otherwise: str) -> "Finding":
        return cls(part, Verdict.FAIL, trouble) if trouble else cls(part, Verdict.OK, otherwise)

    def __str__(self) -> str:
        return f"{self.verdict:<4}  {self.part:<8}  {self.message}"

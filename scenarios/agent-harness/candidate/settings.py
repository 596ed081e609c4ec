"""What the command line and the environment ask for, and the prompts that follow from it."""

from dataclasses import dataclass
from os import getenv


@dataclass(frozen=True)
class Settings:
    targets: list[str]
    deep: bool
    scope: list[str] | None
    lead_model: str = getenv("REVIEW_MODEL", "large")
    helper_model: str = getenv("REVIEW_HELPER_MODEL", "small")
    effort: str | None = getenv("REVIEW_EFFORT")
    history_limit: int = int(getenv("REVIEW_HISTORY_LIMIT", "40"))
    max_turns: int = 30

    def instructions(self) -> str:
        sections = {
            "Role": "You review source code for weaknesses.",
            "Evidence": "Report only what you have read, with its CWE number.",
        }
        if self.deep:
            sections["Depth"] = "Run the checks, and keep notes as you go."
        if self.scope is not None:
            sections["Scope"] = f"Only these files changed: {', '.join(self.scope)}"
        return "\n\n".join(f"# {heading}\n{text}" for heading, text in sections.items())

    def task(self, target: str) -> str:
        if self.scope is not None:
            return f"Review the changes to {target}."
        return f"Review {target}{' in depth' if self.deep else ''}."

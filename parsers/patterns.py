"""This compiles a profile's patterns for rolls and for an addon's lines."""

from functools import cached_property

from parsers.fields import LinePattern
from parsers.profile import AddonForm, Profile, RollForm

_ANY_SPEAKER = r"<?\w+[:>]\s*"


class RollPatterns:
    """These read one wording of a roll. Each is compiled when first needed, as most logs use one language."""

    def __init__(self, form: RollForm, profile: Profile) -> None:
        self.form = form
        self._profile = profile

    @cached_property
    def line(self) -> LinePattern:
        return self._profile.line(f"{self._profile.roll_prefix}(?:{self.form.pattern})")

    @cached_property
    def second_line(self) -> LinePattern:
        return self._profile.line(self.form.second_line)

    @cached_property
    def typed(self) -> LinePattern:
        """This matches the wording inside a chat message, with or without the start of a line before it."""
        profile, wording = self._profile, "|".join(filter(None, [self.form.pattern, self.form.second_line]))
        speaker = _ANY_SPEAKER if self.form.by == "bot" else profile.roll_prefix
        return profile.pattern(f"(?:{profile.stamp})?(?:{speaker})?(?:{wording})")

    @cached_property
    def from_bot(self) -> LinePattern:
        return self._profile.pattern(self.form.pattern)


class AddonPatterns:
    def __init__(self, form: AddonForm, profile: Profile) -> None:
        self.real, self.typed = profile.line(form.real), profile.line(form.typed)
        self.owner, self.paused = profile.line(form.owner), profile.line(form.paused)
        self.report = profile.line(form.report)

"""This makes a profile's patterns for rolls and for an addon's lines."""

from parsers.profile import AddonForm, Profile, RollForm

_ANY_SPEAKER = r"<?\w+[:>]\s*"


class RollPatterns:
    """These read one wording of a roll."""

    def __init__(self, form: RollForm, profile: Profile) -> None:
        self.form = form
        self.line = profile.line(f"{profile.roll_prefix}(?:{form.pattern})")
        self.second_line = profile.line(form.second_line)
        self.from_bot = profile.pattern(form.pattern)
        wording = "|".join(filter(None, [form.pattern, form.second_line]))
        speaker = _ANY_SPEAKER if form.by == "bot" else profile.roll_prefix
        # This matches the wording inside a chat message, with or without the start of a line before it.
        self.typed = profile.pattern(f"(?:{profile.stamp})?(?:{speaker})?(?:{wording})")


class AddonPatterns:
    def __init__(self, form: AddonForm, profile: Profile) -> None:
        self.real, self.typed = profile.line(form.real), profile.line(form.typed)
        self.owner, self.paused = profile.line(form.owner), profile.line(form.paused)
        self.report = profile.line(form.report)

"""Three reasons to refuse a call. The model reads the message, so it says what to do next."""


class Malformed(Exception):
    """Is the call well-formed? The name or the arguments do not fit the schema."""


class NotApplicable(Exception):
    """Does it apply? The call is well-formed, but the world is not as it assumes."""


class NotAllowed(Exception):
    """Is it allowed? The call might work, but it must not happen."""

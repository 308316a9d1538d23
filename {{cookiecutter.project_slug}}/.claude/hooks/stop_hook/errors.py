"""The failures that the code expects, as opposed to its own bugs."""


class Problem(Exception):
    """An expected failure. The message says what is wrong and what to do."""


class OutOfTime(BaseException):
    """The hook has reached its deadline and must answer now.

    It is no Exception, so that code which recovers from a failure and carries
    on cannot catch it by accident.
    """

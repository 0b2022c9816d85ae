"""Dates and durations to the nanosecond, whether they are Python's own or pandas' finer subclasses."""

import datetime as dt


def nanoseconds(duration: dt.timedelta) -> int:
    """The whole length of a duration."""
    microseconds = (duration.days * 86_400 + duration.seconds) * 10**6 + duration.microseconds
    return microseconds * 1000 + getattr(duration, "nanoseconds", 0)


def sortable(moment: dt.date | dt.time) -> str:
    """ISO text with nine decimals, in UTC if there is a zone, so that text order is time order."""
    extra = f"{getattr(moment, 'nanosecond', 0):03}"
    if isinstance(moment, dt.time):
        return moment.replace(tzinfo=None).isoformat("microseconds") + extra
    if not isinstance(moment, dt.datetime):
        moment = dt.datetime.combine(moment, dt.time())
    elif moment.tzinfo:
        moment = moment.astimezone(dt.UTC)
    return moment.replace(tzinfo=None).isoformat(" ", "microseconds") + extra

"""Dates and times as text, to the nanosecond that pandas' subclasses may have."""

import datetime as dt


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

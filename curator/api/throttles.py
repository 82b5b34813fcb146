"""Limits for each user, counted by each web process."""

from rest_framework.throttling import UserRateThrottle


class RequestThrottle(UserRateThrottle):
    scope = "requests"


class HeavyThrottle(UserRateThrottle):
    """For what starts a job or reads a whole collection."""

    scope = "heavy"


class PubMedThrottle(UserRateThrottle):
    scope = "pubmed"

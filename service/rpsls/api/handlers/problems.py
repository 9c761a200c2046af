"""Sets of problems that many handlers list, for the OpenAPI document."""

from rpsls.match.refusals import InvalidTerms, WeightedRuleSet
from rpsls.problems import Busy, Problem
from rpsls.rules.review import InvalidRuleSet, TooManyMoves
from rpsls.services.hosting.hosts import WrongHostKey
from rpsls.services.hosting.policy import WebhookNotAllowed
from rpsls.services.rule_sets.library import AmbiguousRules, QuotaExceeded, UnknownRuleSet
from rpsls.services.runtime.access import WrongApiKey
from rpsls.services.runtime.processes import OverBudget
from rpsls.store.errors import StoreFull, StoreUnavailable
from rpsls.store.matches.records import UnknownMatch
from rpsls.store.runtime.rate_limits import RateLimited

COMPUTING: tuple[type[Problem], ...] = (RateLimited, Busy, OverBudget)
FINDING_RULES = (AmbiguousRules, UnknownRuleSet, InvalidRuleSet, TooManyMoves, StoreUnavailable, *COMPUTING)
CREATING = (WrongApiKey, RateLimited, StoreUnavailable, StoreFull)
READING_MATCH = (UnknownMatch, StoreUnavailable, StoreFull)
HOSTING = (WrongApiKey, WrongHostKey, StoreUnavailable, StoreFull)
SETTING_UP = (*HOSTING, *CREATING, *FINDING_RULES, InvalidTerms, WeightedRuleSet, QuotaExceeded, WebhookNotAllowed)

"""The services of one server process, and how they start and stop."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from rpsls.services.design.analysis import Analysis
from rpsls.services.design.census import Catalogue
from rpsls.services.design.designer import Designer
from rpsls.services.design.files import Files
from rpsls.services.hosting.erasure import Erasures
from rpsls.services.hosting.event_views import EventViews
from rpsls.services.hosting.events import HostEvents
from rpsls.services.hosting.gauges import Gauges
from rpsls.services.hosting.hosts import Hosts
from rpsls.services.hosting.matches import HostMatches
from rpsls.services.hosting.policy import HostingPolicy
from rpsls.services.hosting.pools import Pools
from rpsls.services.hosting.reminders import Reminders
from rpsls.services.hosting.stats import HostStats
from rpsls.services.play.bots import Bots
from rpsls.services.play.gameplay import Gameplay
from rpsls.services.play.lobby import Lobby
from rpsls.services.play.matches import Matches
from rpsls.services.play.receipts import Receipts
from rpsls.services.play.rematches import Rematches
from rpsls.services.play.verifier import Verifier
from rpsls.services.rule_sets.library import RuleSets
from rpsls.services.rule_sets.resolver import Resolver
from rpsls.services.runtime.access import Access
from rpsls.services.runtime.health import Health
from rpsls.services.runtime.long_poll import Topics
from rpsls.services.runtime.memory import MemoryShares
from rpsls.services.runtime.wait_limits import WaitLimits
from rpsls.services.runtime.work import Work
from rpsls.services.tournaments.changes import TournamentWriter
from rpsls.services.tournaments.requests import Tournaments
from rpsls.settings import Settings
from rpsls.store.hosting.feeds import Feeds
from rpsls.store.hosting.headcounts import Headcount
from rpsls.store.hosting.match_lists import MatchLists
from rpsls.store.hosting.stats import StatsStore
from rpsls.store.hosting.webhook_secrets import WebhookSecrets
from rpsls.store.matches.records import MatchStore
from rpsls.store.redis.database import Database
from rpsls.store.redis.heartbeat import Heartbeat
from rpsls.store.redis.subscriptions import Subscriptions
from rpsls.store.rule_sets.records import RuleSetStore
from rpsls.store.runtime.schedules import Schedule
from rpsls.store.runtime.usage import Usage
from rpsls.store.tournaments.records import TournamentStore


class Services:
    def __init__(self, settings: Settings) -> None:
        database = self._database = Database(settings)
        heartbeat = self._heartbeat = Heartbeat(database)
        subscriptions = self._subscriptions = Subscriptions(database)
        rule_set_store, match_lists = RuleSetStore(database), MatchLists(database)
        wait_limits = WaitLimits(settings)
        topics = Topics(subscriptions, wait_limits)

        self.health = Health(heartbeat)
        self._usage = Usage(database, settings.keep_seconds)
        memory = MemoryShares(settings, heartbeat, self._usage)
        self.access = Access(settings, database, memory)
        self.hosts = Hosts(settings, self.access, WebhookSecrets(database, settings.keep_seconds))
        self.work = Work(settings)
        self.rule_sets = RuleSets(settings, rule_set_store, self.access, self.work)

        self.resolver = Resolver(self.rule_sets, self.work)
        self.analysis = Analysis(self.rule_sets, self.work)
        self.designer = Designer(self.rule_sets, self.work)
        self.files = Files(self.rule_sets, self.work)
        self.catalogue = Catalogue(self.work)

        bots = Bots(rule_set_store, self.rule_sets, self.work)
        self.reminders = Reminders(Schedule(database, "deadlines"), match_lists)
        match_store = MatchStore(database, subscriptions)
        self.matches = Matches(match_store, heartbeat, subscriptions, self.rule_sets, bots, self.reminders)
        self.lobby = Lobby(settings, database, self.access, self.rule_sets, bots, self.matches)
        self.receipts = Receipts(settings, database, self.matches)
        self.verifier = Verifier(self.work, self.receipts)
        self.play = Gameplay(self.matches, self.rule_sets, self.receipts, subscriptions, wait_limits, memory)
        self.rematches = Rematches(self.access, self.hosts, self.lobby, self.matches, topics)

        policy = self.hosting_policy = HostingPolicy(settings, self.hosts)
        feeds = Feeds(database, settings.keep_seconds)
        tournament_store = TournamentStore(database)
        views = EventViews(match_store, tournament_store, self.rule_sets, self.receipts)
        self.events = HostEvents(feeds, Schedule(database, "webhooks"), views, self.matches, self.receipts, topics)
        self.host_matches = HostMatches(self.access, policy, self.lobby, bots, self.matches, match_lists)
        self.stats = HostStats(StatsStore(database), heartbeat, self.rule_sets, self.work)
        self.gauges = Gauges(Headcount(database, "open-matches"), Headcount(database, "waiting-players"))
        self.pools = Pools(database, self.access, policy, self.lobby, self.matches, topics, self.gauges)

        self.tournament_writer = TournamentWriter(
            store=tournament_store,
            schedule=Schedule(database, "tournaments"),
            heartbeat=heartbeat,
            topics=topics,
            work=self.work,
            rule_sets=self.rule_sets,
            lobby=self.lobby,
            matches=self.matches,
            lists=match_lists,
            events=self.events,
        )
        self.tournaments = Tournaments(
            self.access, policy, self.rule_sets, self.lobby, tournament_store, self.tournament_writer, topics
        )
        self.erasures = Erasures(
            database=database,
            schedule=Schedule(database, "erasures"),
            matches=self.matches,
            match_store=match_store,
            lists=match_lists,
            reminders=self.reminders,
            pools=self.pools,
            tournaments=tournament_store,
            writer=self.tournament_writer,
            feeds=feeds,
            receipts=self.receipts,
        )

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        await self._database.survey()
        try:
            async with self.health.supervising(
                discovery=self._database.keep_surveying,
                replicas=self._database.keep_counting_replicas,
                heartbeat=self._heartbeat.keep_beating,
                usage=self._usage.keep_saving,
                subscriptions=self._subscriptions.keep_receiving,
            ):
                yield
        finally:
            await self._database.close()
            self.work.close()

    def drain(self) -> None:
        """End every wait, since the server is stopping."""
        self._subscriptions.drain()
        self.work.drain()

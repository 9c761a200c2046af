"""The services of one server process, and how they start and stop."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from rpsls.services.access import Access
from rpsls.services.analysis import Analysis
from rpsls.services.bots import Bots
from rpsls.services.census import Catalogue
from rpsls.services.design import Designer
from rpsls.services.director import Director
from rpsls.services.events import HostEvents
from rpsls.services.files import Files
from rpsls.services.health import Health
from rpsls.services.hosting import HostingPolicy
from rpsls.services.hosts import Hosts
from rpsls.services.lobby import Lobby
from rpsls.services.long_poll import Topics
from rpsls.services.matches import Matches
from rpsls.services.play import Gameplay
from rpsls.services.pools import Pools
from rpsls.services.receipts import Receipts
from rpsls.services.rematches import Rematches
from rpsls.services.reminders import Reminders
from rpsls.services.resolver import Resolver
from rpsls.services.rule_sets import RuleSets
from rpsls.services.tournaments import Tournaments
from rpsls.services.verifier import Verifier
from rpsls.services.wait_limits import WaitLimits
from rpsls.services.work import Work
from rpsls.settings import Settings
from rpsls.store.database import Database
from rpsls.store.feeds import Feeds
from rpsls.store.heartbeat import Heartbeat
from rpsls.store.host_matches import HostMatches
from rpsls.store.matches import MatchStore
from rpsls.store.rule_sets import RuleSetStore
from rpsls.store.schedules import Schedule
from rpsls.store.subscriptions import Subscriptions
from rpsls.store.tournaments import TournamentStore


class Services:
    def __init__(self, settings: Settings) -> None:
        database = self._database = Database(settings)
        heartbeat = self._heartbeat = Heartbeat(database)
        subscriptions = self._subscriptions = Subscriptions(database)
        rule_set_store, host_matches = RuleSetStore(database), HostMatches(database)
        wait_limits = WaitLimits(settings)
        topics = Topics(subscriptions, wait_limits)

        self.health = Health(heartbeat)
        self.access = Access(settings, database)
        self.work = Work(settings)
        self.rule_sets = RuleSets(settings, rule_set_store, self.access, self.work)

        self.resolver = Resolver(self.rule_sets, self.work)
        self.analysis = Analysis(self.rule_sets, self.work)
        self.designer = Designer(self.rule_sets, self.work)
        self.files = Files(self.rule_sets, self.work)
        self.catalogue = Catalogue(self.work)

        bots = Bots(rule_set_store, self.rule_sets, self.work)
        self.reminders = Reminders(Schedule(database, "deadlines"), host_matches)
        match_store = MatchStore(database, subscriptions)
        self.matches = Matches(match_store, heartbeat, subscriptions, self.rule_sets, bots, self.reminders)
        self.lobby = Lobby(settings, database, self.access, self.rule_sets, bots, self.matches)
        self.receipts = Receipts(settings, database, self.matches)
        self.verifier = Verifier(self.work, self.receipts)
        self.play = Gameplay(self.matches, self.rule_sets, self.receipts, subscriptions, wait_limits)
        self.rematches = Rematches(self.access, self.matches, topics)

        policy = self.hosting_policy = HostingPolicy(settings)
        feeds = Feeds(database, settings.keep_seconds)
        self.events = HostEvents(feeds, Schedule(database, "webhooks"), self.receipts, topics)
        self.hosts = Hosts(self.access, policy, self.lobby, bots, self.matches, host_matches)
        self.pools = Pools(database, self.access, policy, self.lobby, self.matches, topics)

        tournament_store = TournamentStore(database)
        self.director = Director(
            store=tournament_store,
            schedule=Schedule(database, "tournaments"),
            heartbeat=heartbeat,
            topics=topics,
            work=self.work,
            rule_sets=self.rule_sets,
            lobby=self.lobby,
            matches=self.matches,
            events=self.events,
        )
        self.tournaments = Tournaments(self.access, policy, self.lobby, tournament_store, self.director, topics)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        await self._database.survey()
        try:
            async with self.health.supervising(
                discovery=self._database.keep_surveying,
                heartbeat=self._heartbeat.keep_beating,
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

"""The rule sets that every server knows by name. Matches refer to them by id, so none may ever change."""

from functools import cache

from rpsls.rules.document import Move, MoveDraft, RuleDraft, RuleSetDraft, SideDraft, assemble, circle
from rpsls.rules.game import Game, SymmetricGame
from rpsls.rules.review import review

DEFAULT = "rpsls"

_GESTURES = {
    "Rock": "Closed fist",
    "Paper": "Flat hand",
    "Scissors": "Two fingers out",
    "Lizard": "Fingers and thumb as a mouth",
    "Spock": "Fingers split in the middle",
}

_CLASSIC = "Rock crushes Scissors, Paper covers Rock, Scissors cuts Paper"

# Each is a name, a credit, the moves that it adds to the classic three, and its rules.
_VARIANTS = {
    "rps": ("Rock Paper Scissors", None, "", _CLASSIC),
    "rpsls": (
        "Rock Paper Scissors Lizard Spock",
        "Sam Kass and Karen Bryla",
        "Lizard Spock",
        f"{_CLASSIC}, Rock crushes Lizard, Paper disproves Spock, Scissors decapitates Lizard, Lizard eats Paper, "
        "Lizard poisons Spock, Spock vaporizes Rock, Spock smashes Scissors",
    ),
    "well": (
        "Rock Paper Scissors Well",
        None,
        "Well",
        f"{_CLASSIC}, Paper beats Well, Well beats Rock, Well beats Scissors",
    ),
    "fire-water": (
        "Rock Paper Scissors Fire Water",
        None,
        "Fire Water",
        f"{_CLASSIC}, Fire beats Rock, Fire beats Paper, Fire beats Scissors, Water beats Fire, Rock beats Water, "
        "Paper beats Water, Scissors beats Water",
    ),
}

# David C. Lovelace's games, in which each move beats the half of the circle that follows it.
_ORDERS = (
    "Rock, Fire, Scissors, Sponge, Paper, Air, Water",
    "Rock, Fire, Scissors, Human, Sponge, Paper, Air, Water, Gun",
    "Rock, Fire, Scissors, Human, Wolf, Sponge, Paper, Air, Water, Devil, Gun",
    ("Rock, Fire, Scissors, Snake, Human, Tree, Wolf, Sponge, Paper, Air, Water, Dragon, Devil, Lightning, Gun"),
    (
        "Rock, Sun, Fire, Scissors, Axe, Snake, Monkey, Woman, Man, Tree, Cockroach, Wolf, Sponge, Paper, Moon, Air, "
        "Bowl, Water, Alien, Dragon, Devil, Lightning, Nuke, Dynamite, Gun"
    ),
    (
        "Dynamite, Tornado, Quicksand, Pit, Chain, Gun, Law, Whip, Sword, Rock, Death, Wall, Sun, Camera, Fire, "
        "Chainsaw, School, Scissors, Poison, Cage, Axe, Peace, Computer, Castle, Snake, Blood, Porcupine, Vulture, "
        "Monkey, King, Queen, Prince, Princess, Police, Woman, Baby, Man, Home, Train, Car, Noise, Bicycle, Tree, "
        "Turnip, Duck, Wolf, Cat, Bird, Fish, Spider, Cockroach, Brain, Community, Cross, Money, Vampire, Sponge, "
        "Church, Butter, Book, Paper, Cloud, Airplane, Moon, Grass, Film, Toilet, Air, Planet, Guitar, Bowl, Cup, "
        "Beer, Rain, Water, TV, Rainbow, UFO, Alien, Prayer, Mountain, Satan, Dragon, Diamond, Platinum, Gold, Devil, "
        "Fence, Video Game, Math, Robot, Heart, Electricity, Lightning, Medusa, Power, Laser, Nuke, Sky, Tank, "
        "Helicopter"
    ),
)
_CIRCLES = {f"rps-{len(names)}": names for names in (order.split(", ") for order in _ORDERS)}

_DRAFTS = {
    # The weights are damage, for a race of 100 hit points each.
    "brawl": RuleSetDraft(
        name="Brawl",
        moves=["Strike", "Throw", "Block"],
        rules=[
            RuleDraft("Strike", "Throw", "interrupts", 25),
            RuleDraft("Throw", "Block", "breaks", 15),
            RuleDraft("Block", "Strike", "punishes", 10),
        ],
    ),
    # Measured scoring rates, as margins: 58.3% of kicks scored is 58.3 - 41.7.
    "penalty": RuleSetDraft(
        name="Penalty",
        credit="Ignacio Palacios-Huerta (2003)",
        out_of=100,
        sides=[SideDraft("Kicker", ["Left", "Right"]), SideDraft("Keeper", ["Left", "Right"])],
        payoffs=[[16.6, 89.94], [85.82, 39.84]],
    ),
}

NAMES = (*_VARIANTS, *_CIRCLES, *_DRAFTS)


def find(name_or_id: str) -> Game | None:
    return preset(name_or_id) if name_or_id in NAMES else _by_id().get(name_or_id)


@cache
def preset(name: str) -> Game:
    if name in _DRAFTS:
        return review(_DRAFTS[name]).game()
    if name in _CIRCLES:
        moves = [Move(move) for move in _CIRCLES[name]]
        return SymmetricGame(assemble(moves, circle(len(moves)), name=name.upper(), credit="David C. Lovelace"))
    title, credit, added, sentences = _VARIANTS[name]
    draft = RuleSetDraft(
        name=title,
        credit=credit,
        moves=[MoveDraft(move, gesture=_GESTURES.get(move)) for move in f"Rock Paper Scissors {added}".split()],
        rules=[RuleDraft(winner, loser, verb) for winner, verb, loser in map(str.split, sentences.split(", "))],
    )
    return review(draft).game()


@cache
def _by_id() -> dict[str, Game]:
    return {game.id: game for game in map(preset, NAMES)}

"""Two who have played can always play again, and each is told what became of an offer."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.visitors import about
from tests.deadlines import hasten

pytestmark = pytest.mark.slow


def finish(alex, sam):
    for number in (1, 2):
        alex.play("Rock")
        sam.play("Scissors")
        alex.has_verified(number, "Rock crushes Scissors")
        sam.has_verified(number, "Rock crushes Scissors")


def offer(offerer, other_name):
    offerer.press("Play again")
    offerer.sees(about(other_name, " accepts.", "It starts when "))


def test_a_rematch_is_offered_again_after_it_was_declined_cancelled_or_left(friends, redis):
    alex, sam = friends
    finish(alex, sam)
    first = alex.match_id()
    offer(alex, "Sam")
    sam.press("Decline")
    alex.sees(about("Sam", " declined the rematch."))
    sam.sees("You declined the rematch.")

    offer(sam, "Alex")
    alex.sees(about("Sam", " offers a rematch"))
    sam.press("Cancel the rematch")
    alex.sees(about("Sam", " cancelled the rematch."))
    sam.sees("You cancelled the rematch.")

    offer(alex, "Sam")
    sam.sees(about("Alex", " offers a rematch"))
    hasten(redis, alex.match_id())
    for visitor in (alex, sam):
        visitor.sees("The rematch was not accepted in time.")

    offer(sam, "Alex")
    alex.go(f"#match={first}").sees("You win the match", about("Sam", " offers a rematch"))
    alex.press("Play again")
    finish(alex, sam)
    assert alex.match_id() == sam.match_id() != first


def test_a_friend_in_the_lobby_is_told_of_each_offer_and_the_offerer_of_the_answer(friends):
    alex, sam = friends
    finish(alex, sam)
    sam.go("#").sees("Play a fair match")
    offer(alex, "Sam")
    alex.go("#").sees("Play a fair match")
    sam.is_reminded(about("Alex", " offers a rematch"))
    expect(sam.page).to_have_title(re.compile(r"^Rematch\?"))
    sam.find("link", "Go").click()
    sam.press("Decline")
    alex.sees(about("Sam", " declined the rematch."))

    sam.go("#").sees("Play a fair match")
    expect(sam.find("complementary", "Reminder")).to_have_text("")
    alex.find("link", about("Sam", before="Against ")).first.click()
    offer(alex, "Sam")
    sam.is_reminded(about("Alex", " offers a rematch"))
    sam.find("link", "Go").click()
    sam.press("Play again")
    for visitor in (alex, sam):
        visitor.sees("Choose your move")

"""`POST /v1/resolve` as FastAPI's manual would have it. It uses the same rules code, so only the stack differs."""

from typing import Literal

from fastapi import FastAPI, HTTPException
from pydantic import BaseModel, ConfigDict, Field

from rpsls.rules import presets
from rpsls.rules.names import UnknownMove

app = FastAPI()


class Round(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    rule_set_id: str | None = None
    a: str = Field(min_length=1, max_length=256)
    b: str = Field(min_length=1, max_length=256)


class Resolution(BaseModel):
    outcome: Literal["a", "b", "draw"]
    a: str
    b: str
    text: str
    weight: float


@app.post("/v1/resolve")
async def resolve(body: Round) -> Resolution:
    game = presets.find(body.rule_set_id or presets.DEFAULT)
    if game is None:
        raise HTTPException(404)
    try:
        found = game.resolve(body.a, body.b)
    except UnknownMove as problem:
        raise HTTPException(422, problem.detail) from None
    return Resolution(outcome=found.outcome, a=found.a, b=found.b, text=found.text, weight=found.weight)

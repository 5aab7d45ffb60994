"""The JSON in which a model gives a typed answer."""

from typing import Literal

from pydantic import BaseModel, Field, FiniteFloat

from finrag.engine.questions import Kind

NotAvailable = Literal["N/A"]


class Form(BaseModel):
    explanation: str = Field(description="The answer in words, with citations.")
    passages: list[int] = Field(description="The numbers of the passages that it rests on.")
    answer: object


class Number(Form):
    answer: FiniteFloat | NotAvailable = Field(description="In whole units: 4.8 billion is 4800000000; 46.2% is 46.2.")


class Name(Form):
    answer: str = Field(description='One name, or "N/A".')


class Names(Form):
    answer: list[str] | NotAvailable


class Boolean(Form):
    answer: bool | NotAvailable


FORMS: dict[Kind, type[Form]] = {Kind.NUMBER: Number, Kind.NAME: Name, Kind.NAMES: Names, Kind.BOOLEAN: Boolean}

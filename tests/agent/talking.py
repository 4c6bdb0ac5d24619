"""A table that is quick to try plans on, for tests of the conversation itself."""

SMALL = " / ".join(
    [
        "mobile,age,city,amount",
        *(f"05512345{n:02},{30 + n % 3},{['Abha', 'Taif'][n % 2]},{n % 4}00" for n in range(60)),
    ]
)


def called(turn):
    return [call["name"] for call in turn.tool_calls]

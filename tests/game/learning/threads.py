"""Hand-run threads whose counts tell their house rules."""

from tests.infer.threads import SEVEN, HandRun, without

WAGON = ["Marigold", "Foxglove", "Cinnabar", "Juniper77"]


def no_hammer(*more):
    """Pike has a majority from post 5. The counts in posts 6, 19 and 32 go on from there."""
    thread = HandRun(players=SEVEN).open().dawn().vote("Pike", *WAGON).tally(SEVEN, *more, Pike=WAGON)
    thread.vote("Marigold", "Pike", "Foxglove").talk(*["Quillfeather"] * 10)
    thread.tally(SEVEN, *more, Pike=["Marigold", "Cinnabar", "Juniper77"], Marigold=["Pike", "Foxglove"])
    thread.vote("Pike", "Quillfeather", "Thistledown").talk(*["Pike"] * 10)
    wagon = ["Marigold", "Cinnabar", "Juniper77", "Quillfeather", "Thistledown"]
    return thread.tally(SEVEN, *more, Pike=wagon, Marigold=["Pike", "Foxglove"])


def into_day_two(thread):
    thread.mod("Pike has been lynched.", "Night falls.").wait(24).dawn(2).vote("Marigold", "Foxglove")
    return thread.tally(without("Pike"), Marigold=["Foxglove"])


def written(form, *strays):
    """Three votes for Pike in this form are counted, and the stray ones of Thistledown's are not."""
    thread = HandRun(players=SEVEN).open().dawn().talk(*SEVEN)
    for voter in WAGON[:3]:
        thread.post(voter, form.format("Pike"))
    for stray in strays:
        thread.post("Thistledown", stray)
    return thread.talk(*SEVEN, *SEVEN).tally(SEVEN, Pike=WAGON[:3])

"""What a participant's key opens: their own current step, and only what that step shows."""

import time
from typing import Annotated, Any

import numpy as np
from fastapi import APIRouter, Depends, Header, HTTPException, Response
from fastapi.responses import FileResponse

from enactive.city.app import messages
from enactive.city.app.protocol import Protocol
from enactive.city.app.steps import make_steps
from enactive.city.app.store import Current, Participant, Store
from enactive.city.town.folder import MAP, SCENE, Place


def routes(store: Store, protocol: Protocol, places: dict[str, Place]) -> APIRouter:
    router, trials = APIRouter(prefix="/api"), {name: place.trials() for name, place in places.items()}

    def identify(authorization: Annotated[str, Header()] = "") -> Participant:
        if not (who := store.find(authorization.removeprefix("Bearer "))):
            raise HTTPException(401, "this key is not known")
        return who

    def current(who: Annotated[Participant, Depends(identify)]) -> Current:
        if not (now := store.current(who)):
            raise HTTPException(403, "this session has not been opened")
        return now

    def seated(who: Participant, message: messages.Log | messages.Answer) -> Current | None:
        """The step that a message is for; None if that was answered, so that the message is a repeat."""
        if message.seat != identify(who.key).seat:
            raise HTTPException(409, "this session was opened in another window")
        if message.step > (now := current(who)).number:
            raise HTTPException(422, f"step {message.step} has not been reached")
        return now if message.step == now.number else None

    def exploring(now: Current, *, on_map: bool) -> Place:
        if now.step["kind"] != "explore" or (now.step["show"]["condition"] == "map") != on_map:
            raise HTTPException(403, "this step does not show that")
        return places[now.step["place"]]

    @router.get("/labels")
    def labels() -> dict[str, str]:
        return protocol.labels

    @router.post("/open")
    def open_session(who: Annotated[Participant, Depends(identify)], opening: messages.Opening) -> None:
        with store.transaction():
            now = store.current(who)
            if now is None or now.number == 0:  # Until they consent, they get the experiment as it now stands.
                store.set_steps(
                    who, make_steps(protocol, trials, who.condition, who.block_order, np.random.default_rng())
                )
            store.seat(who, opening.seat)

    @router.get("/step")
    def step(who: Annotated[Participant, Depends(identify)], now: Annotated[Current, Depends(current)]) -> Any:
        shown = {"number": now.number, "kind": now.step["kind"], **now.step["show"]}
        if now.step["kind"] == "explore":
            shown |= {"elapsed": now.seconds, "pose": store.last_pose(who, now.number)}
        return shown | ({"remaining": _remaining(now)} if now.step["kind"] == "wait" else {})

    @router.post("/log")
    def log(who: Annotated[Participant, Depends(identify)], log: messages.Log) -> None:
        events = [(f"{log.seat}-{each.number}", each.event, each.seconds, each.house) for each in log.events]
        with store.transaction():
            if now := seated(who, log):
                if now.step["kind"] not in ("explore", "trial"):
                    raise HTTPException(422, "this step keeps no log")
                store.log(who, log.step, log.seconds, log.poses, events)

    @router.post("/answer")
    def answer(who: Annotated[Participant, Depends(identify)], message: messages.Answer) -> None:
        with store.transaction():
            if now := seated(who, message):
                if problem := _problem(now, message):
                    raise HTTPException(422, problem)
                store.answer(who, now.number, message.answer.model_dump_json(exclude={"kind"}))
                if isinstance(message.answer, messages.Consent) and not message.answer.agreed:
                    store.decline(who, now.step["declined"])

    @router.get("/walk/scene")
    def scene(now: Annotated[Current, Depends(current)]) -> FileResponse:
        return FileResponse(exploring(now, on_map=False).folder / SCENE)

    @router.get("/walk/plan")
    def walk_plan(now: Annotated[Current, Depends(current)]) -> Any:
        return exploring(now, on_map=False).plan.model_dump(exclude={"houses"})

    @router.get("/map/picture")
    def picture(now: Annotated[Current, Depends(current)]) -> FileResponse:
        return FileResponse(exploring(now, on_map=True).folder / MAP)

    @router.get("/map/plan")
    def map_plan(now: Annotated[Current, Depends(current)]) -> Any:
        return exploring(now, on_map=True).plan.model_dump(include={"bounds", "houses"})

    @router.get("/map/photo/{house}")
    def map_photo(now: Annotated[Current, Depends(current)], house: int) -> Response:
        return _photo(exploring(now, on_map=True), house)

    @router.get("/trial/{number}/{slot}")
    def trial_photo(now: Annotated[Current, Depends(current)], number: int, slot: str) -> Response:
        if number < now.number:
            raise HTTPException(409, "this trial was answered in another window")
        if number > now.number or slot not in now.step.get("photos", ()):
            raise HTTPException(403, "this step does not show that")
        return _photo(places[now.step["place"]], now.step["photos"][slot])

    return router


def _photo(place: Place, house: int) -> Response:
    """With no name, date or tag that would tell which house it is."""
    if house not in place.houses.index or not place.photo(house).is_file():
        raise HTTPException(404, "a photo is missing; opening the lab's page takes it again")
    return Response(place.photo(house).read_bytes(), media_type="image/jpeg")


def _remaining(now: Current) -> float:
    """Seconds until the next visit opens."""
    return max(0.0, (now.since or 0) + 3600 * now.step["hours"] - time.time())


def _problem(now: Current, message: messages.Answer) -> str | None:
    answer, show = message.answer, now.step["show"]
    match answer:
        case _ if answer.kind != now.step["kind"]:
            return f"this step is no {answer.kind}"
        case messages.Read(kind="wait") if _remaining(now):
            return "the next visit has not opened"
        case messages.Explored() if now.seconds < show["seconds"]:
            return "the time to explore is not over"
        case messages.Explored() if show["guess"] and answer.north is None:
            return "the guess of north is missing"
        case messages.Choice(decision="timeout") if not show["limit"] or answer.reaction_time is not None:
            return "only a timed trial can time out, and then with no reaction time"
        case messages.Choice(decision="up" | "down", reaction_time=seconds):
            if seconds is None or (show["limit"] and seconds > show["limit"]):
                return "a choice needs a reaction time within the limit"
        case messages.Ratings(ratings=ratings):
            allowed = [(None, *range(1, item["points"] + 1)) for item in show["items"]]
            if len(ratings) != len(allowed) or any(one not in each for one, each in zip(ratings, allowed, strict=True)):
                return "each item needs a rating on its scale, or none"
    return None

"""What the lab's key opens: taking the photos, and adding, watching and erasing participants."""

import io
import secrets
import threading
from typing import Annotated, Any

from fastapi import APIRouter, Body, Depends, Header, HTTPException
from fastapi.responses import FileResponse
from PIL import Image

from enactive.city.app.messages import Count, Enrolment
from enactive.city.app.protocol import Protocol
from enactive.city.app.store import Participant, Store
from enactive.city.town.folder import SCENE, Place
from enactive.data.files import whole


def routes(store: Store, protocol: Protocol, places: dict[str, Place]) -> APIRouter:
    def authorised(authorization: Annotated[str, Header()] = "") -> None:
        if not secrets.compare_digest(authorization.encode(), f"Bearer {store.lab_key}".encode()):
            raise HTTPException(401, "this is not the lab's key")

    router, saving = APIRouter(prefix="/api/lab", dependencies=[Depends(authorised)]), threading.Lock()

    def named(place: str) -> Place:
        if place not in places:
            raise HTTPException(404, "there is no such place")
        return places[place]

    def described(who: Participant) -> dict[str, Any]:
        now = store.current(who)
        ((steps,),) = store.rows("SELECT count(*) FROM steps WHERE participant = ?", who.id)
        known = {"id": who.id, "code": who.code, "key": who.key, "condition": who.condition}
        if not now:
            return known | {"status": store.status(who)}
        at = {"visit": now.step["visit"], "kind": now.step["kind"], "explored": now.seconds}
        return known | at | {"status": store.status(who), "step": now.number, "steps": steps - 1}

    @router.get("/overview")
    def overview() -> Any:
        return {
            "trial_run": protocol.is_trial_run,
            "settings": protocol.settings,
            "participants": [described(who) for who in store.participants()],
        }

    @router.post("/participants")
    def enrol(enrolment: Enrolment) -> Any:
        if any(place.without_photo() for place in places.values()):
            raise HTTPException(409, "the photos have not all been taken")
        try:
            return described(store.enrol(enrolment.conditions))
        except ValueError as error:
            raise HTTPException(409, str(error)) from None

    @router.delete("/participants/{participant}")
    def erase(participant: Count) -> None:
        store.erase(participant)

    @router.get("/photos")
    def wanted() -> Any:
        return {name: place.without_photo() for name, place in places.items()}

    @router.get("/scene/{place}")
    def scene(place: Annotated[Place, Depends(named)]) -> FileResponse:
        return FileResponse(place.folder / SCENE)

    @router.put("/photos/{place}/{house}")
    def save(place: Annotated[Place, Depends(named)], house: int, photo: Annotated[bytes, Body()]) -> None:
        """A photo that exists is kept, so that every participant sees the same one."""
        if house not in place.houses.index:
            raise HTTPException(404, "there is no such house")
        try:
            Image.open(io.BytesIO(photo), formats=["JPEG"]).close()
        except (OSError, Image.DecompressionBombError):
            raise HTTPException(422, "a photo must be a JPEG") from None
        with saving:
            if not place.photo(house).exists():
                with whole(place.photo(house)) as draft:
                    draft.write_bytes(photo)

    return router

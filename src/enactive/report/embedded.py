"""Files inside a page, and the report's gallery of clusters."""

import base64

from enactive.report.evidence import Evidence


def data_url(content: bytes, kind: str) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def gallery(evidence: Evidence) -> dict[str, dict[int, list[tuple[int, str]]]]:
    """For each network of the first recording and each cluster, the number and picture of its most typical frames."""
    stills = evidence.pictures().stills
    return {
        name: {
            cluster: [(frame, data_url(stills[frame], "image/webp")) for frame in own["frame"]]
            for cluster, own in evidence.by("cluster", "cluster_examples", network=name).items()
        }
        for name in evidence.rows("networks", source=evidence.first_recording())["network"]
    }

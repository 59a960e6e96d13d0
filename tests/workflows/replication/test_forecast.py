from enactive.workflows.replication.forecast import Forecast
from enactive.workflows.replication.jobs import Job

ACTOR, OTHER = Job("actor", "", 600, {}), Job("other", "", 600, {})
KITTEN = Job("kitten", "", 300, {}, ("actor",))
MEASURE = Job("measure", "", 60, {}, ("kitten",))
JOBS = [ACTOR, OTHER, KITTEN, MEASURE]


def test_spare_cores_cannot_shorten_a_chain():
    assert [Forecast(JOBS, cores).seconds(0) for cores in (1, 2, 50)] == [1560, 960, 960]


def test_a_slow_computer_lengthens_what_is_left():
    forecast = Forecast(JOBS, 1)
    forecast.start(ACTOR, 0)
    forecast.finish(ACTOR, 2400, typical=True)
    forecast.start(OTHER, 2400)
    assert forecast.seconds(3000) == 4 * (600 + 300 + 60) - 600
    assert forecast.words(3000) == "about 54 min"


def test_a_pace_that_was_timed_holds_until_training_has_kept_its_own():
    forecast = Forecast(JOBS, 1, pace=3)
    assert forecast.seconds(0) == 3 * 1560
    forecast.start(ACTOR, 0)
    forecast.finish(ACTOR, 1200, typical=True)
    assert forecast.seconds(1200) == 2 * 960


def test_a_resumed_job_says_nothing_of_the_pace():
    forecast = Forecast(JOBS, 1)
    forecast.start(ACTOR, 0)
    forecast.finish(ACTOR, 5, typical=False)
    assert forecast.seconds(5) == 960


def test_nor_does_a_short_one_that_had_to_compile():
    short = Job("short", "", 4, {})
    forecast = Forecast([short, OTHER], 1)
    forecast.start(short, 0)
    forecast.finish(short, 80, typical=True)
    assert forecast.seconds(80) == 600


def test_what_waits_for_a_failed_job_takes_no_time():
    forecast = Forecast(JOBS, 1)
    forecast.drop(ACTOR)
    assert forecast.seconds(0) == 600

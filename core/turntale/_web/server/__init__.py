"""The process that browsers talk to: one event loop, which runs no game's code.

    routes, api    read a request, and make a job of it
    rooms          find the job's table by its link, and keep the timers
    room, live     after each change, have a worker draw what each screen lacks, and stream that
    pool           chooses a worker for each job, and starts and stops workers
    outcome        what became of a move whose worker died
    process        one worker: its pipe, its limits, and why it died

Its store has no games installed. It is read on threads, so the loop never waits for it.
"""

"""The process that browsers talk to: one event loop, which runs no game's code.

    routes, api      read a request, and make a job of it
    rooms            finds the job's table by its link, and keeps the timers
    room, live       have each change end by drawing what the screens lack, and stream that
    pool             chooses a worker for each job, and starts and stops workers
    process          is one worker: its pipe and its limits
    reloading        replaces the workers when a plugin is saved
    deaths, outcome  say why a worker died, and what became of its move

Its store has no games installed. It is read on threads, so the loop never waits for it.
"""

from clustune.data.downloads import save_encoder
from clustune.storage import write_json
from clustune.task import Task


def main(task: Task) -> None:
    folder = task.output().with_suffix("")
    save_encoder(task.settings["encoder"], folder, task.runtime["network"])
    write_json(task.output(), {"folder": str(folder)})

from report_pipeline.render.figures.drawing import warm_up


def text_width(_: str) -> None:
    warm_up()

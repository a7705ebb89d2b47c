from typer import Typer

commands = Typer()

from pronoun_mt.cli.main import main

main(prog_name="pronoun-mt")

from pronoun_mt.cli.main import main

if __name__ == "__main__":
    main(prog_name="pronoun-mt")

from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

TRIGGERS = {
    "postgresql": [
        """CREATE FUNCTION review_refuse_update() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
            RAISE integrity_constraint_violation USING MESSAGE = 'Decisions are append-only.';
        END $$""",
        """CREATE TRIGGER review_decision_append_only BEFORE UPDATE ON review_decision
            FOR EACH ROW EXECUTE FUNCTION review_refuse_update()""",
    ],
    "sqlite": [
        """CREATE TRIGGER review_decision_append_only BEFORE UPDATE ON review_decision BEGIN
            SELECT RAISE(ABORT, 'Decisions are append-only.');
        END"""
    ],
}


def refuse_updates(apps: object, editor: BaseDatabaseSchemaEditor) -> None:
    for statement in TRIGGERS[editor.connection.vendor]:
        editor.execute(statement, None)


class Migration(migrations.Migration):
    dependencies = [("review", "0001_initial")]
    operations = [migrations.RunPython(refuse_updates)]

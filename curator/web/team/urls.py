from django.urls import include, path

from curator.web.team import (
    adjudication,
    bundles,
    dashboard,
    exports,
    history,
    invitations,
    members,
    pairs,
    queue,
    relations,
    settings,
    users,
)

app_name = "team"

_in_collection = [
    path("queue/", queue.queue, name="queue"),
    path("queue/assign/", queue.assign, name="assign"),
    path("queue/take-back/<int:user_id>/", queue.take_back, name="take_back"),
    path("queue/waive/", queue.waive, name="waive"),
    path("relations/", relations.relations, name="relations"),
    path("relations/map/", relations.heat_map, name="heat_map"),
    path("relations/pair/", pairs.pair, name="pair"),
    path("relations/decide/", pairs.decide_many, name="decide_many"),
    path("relations/undo/", pairs.undo_many, name="undo_many"),
    path("adjudication/", adjudication.adjudication, name="adjudication"),
    path("dashboard/", dashboard.dashboard, name="dashboard"),
    path("export/", exports.export, name="export"),
    path("members/", members.members, name="members"),
    path("members/<int:user_id>/", members.change, name="change_member"),
    path("invitations/", members.invite, name="invite"),
    path("invitations/<int:invitation_id>/withdraw/", members.withdraw, name="withdraw"),
    path("settings/", settings.settings, name="settings"),
    path("archive/", settings.archive, name="archive"),
    path("delete/", settings.delete, name="delete"),
]

urlpatterns = [
    path("collections/<int:collection_id>/", include(_in_collection)),
    path("pairs/<int:candidate_id>/history/", history.history, name="history"),
    path("pairs/<int:candidate_id>/sentence/", pairs.decide, name="decide"),
    path("pairs/<int:candidate_id>/ruling/", adjudication.rule, name="rule"),
    path("snapshots/<int:snapshot_id>/", exports.download, name="snapshot"),
    path("join/<str:key>/", invitations.join, name="join"),
    path("people/", users.users, name="users"),
    path("people/<int:user_id>/", users.change, name="change_user"),
    path("models/", bundles.models, name="models"),
    path("models/add/", bundles.add, name="add_model"),
    path("models/switch/", bundles.switch, name="switch_model"),
    path("models/compare/", bundles.compare, name="compare_models"),
    path("models/comparisons/<int:comparison_id>/", bundles.comparison, name="comparison"),
]

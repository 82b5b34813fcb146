from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from curator.accounts.access import Action, get_collection, get_within
from curator.api.paging import PageQuery, page, page_of
from curator.jobs.control import cancel, retry
from curator.jobs.models import Job, ReportLine, State
from curator.jobs.progress import Progress, progress


class ProgressSerializer(serializers.Serializer[Progress]):
    fraction = serializers.FloatField()
    done = serializers.IntegerField(help_text="Articles scored.")
    total = serializers.IntegerField(help_text="An estimate while the input is being read.")
    rate = serializers.FloatField(allow_null=True, help_text="Articles a second.")
    seconds_left = serializers.FloatField(allow_null=True)
    no_worker = serializers.BooleanField(help_text="The job waits because no worker is running.")


class JobSerializer(serializers.ModelSerializer[Job]):
    counts = serializers.DictField(child=serializers.IntegerField(), help_text="An absent count is 0.")
    progress = serializers.SerializerMethodField()

    class Meta:
        model = Job
        fields = [
            *["id", "collection", "kind", "title", "state", "error", "progress", "counts"],
            *["created_at", "finished_at"],
        ]

    @extend_schema_field(ProgressSerializer)
    def get_progress(self, job: Job) -> object:
        return ProgressSerializer(progress(job)).data


class ReportLineSerializer(serializers.ModelSerializer[ReportLine]):
    class Meta:
        model = ReportLine
        fields = ["level", "file", "line", "document_id", "message"]


class JobQuery(PageQuery):
    state = serializers.ChoiceField(State.choices, required=False)


class ReportQuery(PageQuery):
    level = serializers.ChoiceField(ReportLine.Level.choices, required=False)


@extend_schema(tags=["Jobs"])
class Jobs(APIView):
    @extend_schema(
        summary="List a collection's jobs", parameters=[JobQuery], responses=page_of(JobSerializer)
    )
    def get(self, request: Request, collection_id: int) -> Response:
        jobs = get_collection(request.user, collection_id).jobs.exclude(kind=Job.Kind.EDIT)
        return page(request, jobs, JobSerializer, JobQuery.parse_query(request))


@extend_schema(tags=["Jobs"])
class OneJob(APIView):
    @extend_schema(summary="Follow a job", responses=JobSerializer)
    def get(self, request: Request, job_id: int) -> Response:
        return Response(JobSerializer(get_within(request.user, Job.objects.all(), job_id)).data)


@extend_schema(tags=["Jobs"])
class Report(APIView):
    @extend_schema(
        summary="Read a job's report", parameters=[ReportQuery], responses=page_of(ReportLineSerializer)
    )
    def get(self, request: Request, job_id: int) -> Response:
        job = get_within(request.user, Job.objects.all(), job_id)
        return page(request, job.report.all(), ReportLineSerializer, ReportQuery.parse_query(request))


@extend_schema(tags=["Jobs"])
class Cancel(APIView):
    @extend_schema(summary="Cancel a job, keeping what it has stored", request=None, responses=JobSerializer)
    def post(self, request: Request, job_id: int) -> Response:
        job = get_within(request.user, Job.objects.all(), job_id, Action.CURATE)
        cancel(job)
        return Response(JobSerializer(job).data)


@extend_schema(tags=["Jobs"])
class Retry(APIView):
    @extend_schema(summary="Resume a failed or cancelled job", request=None, responses={202: JobSerializer})
    def post(self, request: Request, job_id: int) -> Response:
        job = get_within(request.user, Job.objects.all(), job_id, Action.CURATE)
        retry(job)
        return Response(JobSerializer(job).data, 202)

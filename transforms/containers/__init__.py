from transforms.containers.pipeline_image import PipelineImage

RULES = (PipelineImage(),)

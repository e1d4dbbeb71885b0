// A pane of glass.
Shader "Samples/Glass"
{
    Properties
    {
        [HDR] [Header(Colour and light)] _Tint ("Tint", Color) = (1, .5, 0.25)
        _Gloss ("Gloss", Range(-1, 2e1)) = 0.5
        [NoScaleOffset] _Bumps ("Bumps", 2D) = "bump" {}
        _Sky ("Sky", CUBE) = ""
        [Enum(Off, 0, Back, 2)] _Cull ("Cull", Int) = 2
    }
    Category
    {
        ZWrite Off
        SubShader
        {
            Tags { "Queue" = "Transparent+1" "RenderType" = "Transparent" }
            LOD 100
            GrabPass { "_Behind" }
            Pass
            {
                Cull [_Cull] Blend SrcAlpha OneMinusSrcAlpha, One Zero
                BlendOp RevSub ColorMask GB 1 Offset -1, 2 Fog { Mode Off }
                Stencil { Ref 3 CompFront Equal ZFail IncrSat }
                CGPROGRAM
                #pragma vertex place
                #pragma fragment paint // ENDCG
                #pragma multi_compile_local __ FROST RAIN
                ENDCG
            }
            Pass
            {
                Name "Back light"
                Tags { "LightMode" = "ForwardAdd" }
                ZWrite On ZTest Off
                CGPROGRAM
                #pragma geometry spread
                ENDCG
            }
            CGINCLUDE
            float shared_value;
            ENDCG
        }
    }
    SubShader { Pass { SetTexture [_Bumps] { combine texture } } }
    Fallback Off
}
